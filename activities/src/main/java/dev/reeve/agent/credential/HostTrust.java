package dev.reeve.agent.credential;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The certificate authorities that this machine and its user believe. */
final class HostTrust {
  /** Where curl, git, Node, Python and cargo look for authorities. */
  static final List<String> VARIABLES =
      List.of(
          "SSL_CERT_FILE",
          "NODE_EXTRA_CA_CERTS",
          "CURL_CA_BUNDLE",
          "GIT_SSL_CAINFO",
          "REQUESTS_CA_BUNDLE",
          "PIP_CERT",
          "CARGO_HTTP_CAINFO");

  private static final Logger LOG = LoggerFactory.getLogger(HostTrust.class);
  private static final List<String> SYSTEM_BUNDLES =
      List.of(
          "/etc/ssl/certs/ca-certificates.crt",
          "/etc/pki/tls/certs/ca-bundle.crt",
          "/etc/ssl/ca-bundle.pem",
          "/etc/ssl/cert.pem");

  /** A user's file may also hold a private key, which must not be copied. */
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*+-----END CERTIFICATE-----");

  private final List<Path> bundles;

  HostTrust(Map<String, String> environment) {
    bundles =
        Stream.concat(
                SYSTEM_BUNDLES.stream().map(Path::of).filter(Files::exists).limit(1),
                VARIABLES.stream()
                    .map(name -> environment.getOrDefault(name, ""))
                    .filter(file -> !file.isBlank())
                    .map(Path::of))
            .distinct()
            .toList();
  }

  /** Changes when the authorities may have, and is far quicker to get. */
  String stamp() {
    String ofJvm =
        System.getProperty(
            "javax.net.ssl.trustStore", System.getProperty("java.home") + "/lib/security/cacerts");
    return Stream.concat(bundles.stream().map(Path::toFile), Stream.of(new File(ofJvm)))
        .map(file -> file + " " + file.length() + " " + file.lastModified())
        .collect(Collectors.joining("\n"));
  }

  Set<Certificate> authorities() throws GeneralSecurityException {
    var ofJvm = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    ofJvm.init((KeyStore) null);
    Set<Certificate> all =
        new LinkedHashSet<>(
            List.of(((X509TrustManager) ofJvm.getTrustManagers()[0]).getAcceptedIssuers()));
    for (Path bundle : bundles) {
      try {
        addFrom(bundle, all);
      } catch (IOException e) {
        LOG.warn("The certificate authorities in {} are left out: {}", bundle, e.toString());
      }
    }
    return all;
  }

  SSLContext client() throws GeneralSecurityException, IOException {
    var managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
    managers.init(keyStore(authorities()));
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, managers.getTrustManagers(), null);
    return context;
  }

  /** JKS, since every Java reads its certificates without a password. */
  static KeyStore keyStore(Collection<Certificate> authorities)
      throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("JKS");
    store.load(null, null);
    for (Certificate authority : authorities) {
      store.setCertificateEntry("authority-" + store.size(), authority);
    }
    return store;
  }

  private static void addFrom(Path bundle, Set<Certificate> all)
      throws IOException, CertificateException {
    CertificateFactory factory = CertificateFactory.getInstance("X.509");
    String text = Files.readString(bundle, ISO_8859_1);
    for (String block : CERTIFICATE.matcher(text).results().map(MatchResult::group).toList()) {
      try {
        all.add(factory.generateCertificate(new ByteArrayInputStream(block.getBytes(ISO_8859_1))));
      } catch (CertificateException e) {
        LOG.warn("A certificate in {} is left out: {}", bundle, e.getMessage());
      }
    }
  }
}
