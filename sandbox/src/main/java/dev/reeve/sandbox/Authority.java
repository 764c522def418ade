package dev.reeve.sandbox;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.SecureRandom;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/** The certificate authority under which the proxy answers a jail in a host's name. */
public final class Authority {
  private static final Duration OWN_LIFE = Duration.ofDays(30 * 365);
  private static final Duration HOST_LIFE = Duration.ofDays(30);
  private static final Duration CLOCK_SLACK = Duration.ofDays(1);
  private static final int MOST_HOSTS = 1_000;
  private static final String ALIAS = "key";
  private static final SecureRandom RANDOM = new SecureRandom();

  /** The format demands one. What guards the key is the mode of its file. */
  private static final char[] PASSWORD = "reeve".toCharArray();

  private record Server(SSLContext context, Instant renewAt) {}

  private final PrivateKey key;
  private final X509Certificate certificate;
  private final Map<List<String>, Server> servers = new ConcurrentHashMap<>();

  /** Reads what {@link #generate} gave. */
  public Authority(byte[] stored) throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(new ByteArrayInputStream(stored), PASSWORD);
    if (!(store.getKey(ALIAS, PASSWORD) instanceof PrivateKey found)) {
      throw new GeneralSecurityException("It holds no key");
    }
    key = found;
    certificate = (X509Certificate) store.getCertificate(ALIAS);
  }

  /** A new authority with its private key, as PKCS #12. */
  public static byte[] generate() throws IOException, GeneralSecurityException {
    KeyPair keys = newKeys();
    var name = new X500Principal("CN=Reeve jail authority " + Long.toHexString(RANDOM.nextLong()));
    X509v3CertificateBuilder draft =
        draft(name, name, keys, OWN_LIFE)
            .addExtension(Extension.basicConstraints, true, new BasicConstraints(0))
            .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.keyCertSign));
    var bytes = new ByteArrayOutputStream();
    store(keys.getPrivate(), signed(draft, keys.getPrivate())).store(bytes, PASSWORD);
    return bytes.toByteArray();
  }

  public X509Certificate certificate() {
    return certificate;
  }

  /** What a TLS server needs to be believed as this host. */
  public SSLContext serverFor(String host) {
    if (servers.size() > MOST_HOSTS) {
      servers.clear();
    }
    return servers
        .compute(
            Endpoint.LOOPBACK_NAMES.contains(host) ? Endpoint.LOOPBACK_NAMES : List.of(host),
            (names, known) ->
                known != null && Instant.now().isBefore(known.renewAt()) ? known : issue(names))
        .context();
  }

  private Server issue(List<String> names) {
    try {
      KeyPair keys = newKeys();
      var subject = new X500Principal("O=Reeve proxy");
      X509v3CertificateBuilder draft =
          draft(certificate.getSubjectX500Principal(), subject, keys, HOST_LIFE)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
              .addExtension(Extension.keyUsage, true, new KeyUsage(KeyUsage.digitalSignature))
              .addExtension(
                  Extension.extendedKeyUsage,
                  false,
                  new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
              .addExtension(
                  Extension.authorityKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils()
                      .createAuthorityKeyIdentifier(certificate.getPublicKey()))
              .addExtension(
                  Extension.subjectAlternativeName,
                  false,
                  new GeneralNames(
                      names.stream().map(Authority::generalName).toArray(GeneralName[]::new)));
      var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      managers.init(store(keys.getPrivate(), signed(draft, key)), PASSWORD);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(managers.getKeyManagers(), new TrustManager[0], null);
      return new Server(context, Instant.now().plus(HOST_LIFE.dividedBy(2)));
    } catch (IOException | GeneralSecurityException e) {
      throw new IllegalStateException("Could not make a certificate for " + names, e);
    }
  }

  private static GeneralName generalName(String host) {
    return new GeneralName(
        IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host);
  }

  private static X509v3CertificateBuilder draft(
      X500Principal issuer, X500Principal subject, KeyPair keys, Duration life)
      throws IOException, GeneralSecurityException {
    Instant now = Instant.now();
    return new JcaX509v3CertificateBuilder(
            issuer,
            new BigInteger(127, RANDOM),
            Date.from(now.minus(CLOCK_SLACK)),
            Date.from(now.plus(life)),
            subject,
            keys.getPublic())
        .addExtension(
            Extension.subjectKeyIdentifier,
            false,
            new JcaX509ExtensionUtils().createSubjectKeyIdentifier(keys.getPublic()));
  }

  private static X509Certificate signed(X509v3CertificateBuilder draft, PrivateKey signer)
      throws GeneralSecurityException {
    try {
      return new JcaX509CertificateConverter()
          .getCertificate(
              draft.build(new JcaContentSignerBuilder("SHA256withECDSA").build(signer)));
    } catch (OperatorCreationException e) {
      throw new GeneralSecurityException(e);
    }
  }

  private static KeyPair newKeys() throws GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(new ECGenParameterSpec("secp256r1"));
    return generator.generateKeyPair();
  }

  private static KeyStore store(PrivateKey key, X509Certificate certificate)
      throws IOException, GeneralSecurityException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    store.setKeyEntry(ALIAS, key, PASSWORD, new Certificate[] {certificate});
    return store;
  }
}
