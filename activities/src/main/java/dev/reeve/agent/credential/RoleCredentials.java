package dev.reeve.agent.credential;

import dev.reeve.agent.tool.Egress;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Furnishings;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.secret.SecretValues;
import dev.reeve.resource.brain.HostPattern;
import dev.reeve.resource.brain.Role;
import dev.reeve.sandbox.Interception;
import java.util.List;
import java.util.Optional;

/** Gives a jail the placeholders of its role's secrets, and its proxy their values. */
public final class RoleCredentials implements Furnisher, Egress.Credentials {
  private static final int HTTPS_PORT = 443;

  private final SecretValues values;
  private final ProxyTls tls;

  public RoleCredentials(SecretValues values, ProxyTls tls) {
    this.values = values;
    this.tls = tls;
  }

  @Override
  public void furnish(ToolContext context, Furnishings jail) {
    if (jail.runsCommand()) {
      for (String name : context.role().secrets().keySet()) {
        var _ = values.require(name);
        jail.variable(name, SecretValues.placeholder(name));
      }
    }
  }

  @Override
  public Optional<Interception> of(Role role, String host, int port) {
    List<Interception.Credential> credentials =
        role.secretsFor(host, port).stream()
            .map(name ->
                new Interception.Credential(
                    SecretValues.placeholder(name),
                    () -> value(name),
                    port != HTTPS_PORT && isListedWithPort(role, name, host, port)))
            .toList();
    return credentials.isEmpty()
        ? Optional.empty()
        : Optional.of(new Interception(credentials, tls));
  }

  private String value(String name) {
    try {
      return values.require(name);
    } catch (Failure failure) {
      throw new Interception.Withheld(failure.getMessage());
    }
  }

  private static boolean isListedWithPort(Role role, String name, String host, int port) {
    return role.secrets().getOrDefault(name, List.of()).stream()
        .map(HostPattern::parse)
        .anyMatch(entry -> entry.port() == port && entry.matchesName(host));
  }
}
