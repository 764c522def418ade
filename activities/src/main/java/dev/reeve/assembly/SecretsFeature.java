package dev.reeve.assembly;

import dev.reeve.agent.credential.JailTrust;
import dev.reeve.agent.credential.ProxyTls;
import dev.reeve.agent.credential.RoleCredentials;
import dev.reeve.agent.tool.Egress;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.record.secret.KeyDirectory;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.record.secret.SecretValues;
import dev.reeve.record.secret.Secrets;
import dev.reeve.resource.login.Logins;
import java.util.List;

/** Stored secrets, and the proxy that adds them. */
public final class SecretsFeature implements Feature {
  private final KeyDirectory keys;
  private final Secrets store;
  private final SecretValues values;
  private final RoleCredentials credentials;
  private final JailTrust trust;
  private final Logins logins;

  SecretsFeature(Foundation foundation) {
    Site site = foundation.resources().site();
    Connections connections = foundation.connections();
    keys =
        KeyDirectory.of(
            site.home().resolve("keys"),
            site.environment(),
            foundation.cluster().self()::isCluster);
    var tls = new ProxyTls(keys, site.environment());
    store = new Secrets(connections.database(), connections.bus(), keys);
    values = new SecretValues(store, connections.bus());
    credentials = new RoleCredentials(values, tls);
    trust = new JailTrust(tls, site.run().resolve("trust"));
    Resources resources = foundation.resources();
    logins =
        new Logins(
            new Logins.Host(
                resources.programs(),
                site.run().resolve("logins"),
                site.environment(),
                resources.http()),
            resources.models().subscriptions(),
            documents(),
            foundation.records().leases());
  }

  public Logins logins() {
    return logins;
  }

  public Secrets store() {
    return store;
  }

  @Override
  public List<Furnisher> furnishers() {
    return List.of(credentials, trust);
  }

  KeyDirectory keys() {
    return keys;
  }

  SecretDocuments documents() {
    return new SecretDocuments(store, values);
  }

  Egress egress() {
    return new Egress(credentials);
  }

  /** Replaces stored secrets in what a tool gave back. */
  String redact(String text) {
    return values.redact(text);
  }
}
