package dev.reeve.agent.credential;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Furnishings;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.blob.WholeDirectory;
import dev.reeve.base.failure.Failure;
import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.Certificate;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tells a jail's tools whom to believe: the host's authorities, and Reeve's if it has secrets. */
public final class JailTrust implements Furnisher {
  private static final Path IN_JAIL = Path.of("/run/reeve/trust");
  private static final String PEM = "authorities.pem";
  private static final String JKS = "authorities.jks";

  private final ProxyTls tls;
  private final Path cache;
  private final Map<Boolean, Path> bundles = new ConcurrentHashMap<>();

  public JailTrust(ProxyTls tls, Path cache) {
    this.tls = tls;
    this.cache = cache;
  }

  @Override
  public void furnish(ToolContext context, Furnishings jail) {
    if (!jail.runsCommand()) {
      return;
    }
    Path directory =
        bundles.compute(
            !context.role().secrets().isEmpty(),
            (withOwn, known) -> known != null && Files.isDirectory(known) ? known : find(withOwn));
    jail.mount(new Mount(directory, IN_JAIL, false));
    HostTrust.VARIABLES.forEach(name -> jail.variable(name, IN_JAIL.resolve(PEM).toString()));
    jail.javaProperty("javax.net.ssl.trustStore", IN_JAIL.resolve(JKS).toString());
  }

  /** The directory is named after its sources, so processes and restarts share it. */
  private Path find(boolean withOwn) {
    List<Certificate> own = withOwn ? List.of(tls.authority().certificate()) : List.of();
    try {
      Path directory = cache.resolve(Digests.of(tls.host().stamp() + pem(own)).substring(0, 16));
      return WholeDirectory.ensure(directory, draft -> write(own, draft));
    } catch (IOException | GeneralSecurityException e) {
      throw new Failure(
          Failure.Kind.UNAVAILABLE,
          "jail_unavailable",
          "The jail's certificate authorities cannot be written in " + cache + ": " + e,
          e);
    }
  }

  private void write(List<Certificate> own, Path directory)
      throws IOException, GeneralSecurityException {
    Set<Certificate> all = tls.host().authorities();
    all.addAll(own);
    List<Certificate> authorities = List.copyOf(all);
    Files.writeString(directory.resolve(PEM), pem(authorities));
    try (OutputStream out = Files.newOutputStream(directory.resolve(JKS))) {
      HostTrust.keyStore(authorities).store(out, "changeit".toCharArray());
    }
  }

  private static String pem(List<Certificate> certificates) throws GeneralSecurityException {
    Base64.Encoder lines = Base64.getMimeEncoder(64, "\n".getBytes(US_ASCII));
    var text = new StringBuilder();
    for (Certificate certificate : certificates) {
      text.append("-----BEGIN CERTIFICATE-----\n")
          .append(lines.encodeToString(certificate.getEncoded()))
          .append("\n-----END CERTIFICATE-----\n");
    }
    return text.toString();
  }
}
