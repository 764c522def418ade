package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;

import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.outside.AdmissionPolicy;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * A Reeve with an admission policy, on outside servers. It reaches Temporal through a proxy, in a
 * namespace that starts without search attributes.
 */
final class Deployment implements AutoCloseable {
  /** Shares one within an execution only: idle, its quick sweeps would cost more than a start. */
  static final class Shared implements ParameterResolver {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Deployment.class;
    }

    @Override
    public Deployment resolveParameter(ParameterContext parameter, ExtensionContext context) {
      return context
          .getRoot()
          .getStore(ExtensionContext.Namespace.GLOBAL)
          .computeIfAbsent(Deployment.class, _ -> new Deployment(), Deployment.class);
    }
  }

  private final TestServers servers = TestServers.shared();
  final Reeve reeve = new Reeve();
  final AdmissionPolicy policy = new AdmissionPolicy();
  final TemporalProxy proxy = new TemporalProxy(servers.temporalAddress());
  final TemporalCli temporal =
      new TemporalCli(reeve.machine(), servers.temporalAddress(), unique("namespace"));
  private final String database = servers.newDatabase();
  private final Queue<String> routedRoles = new ArrayDeque<>();
  private final String allRoutedRoles;

  private Deployment() {
    IntStream.range(0, 12).forEach(n -> routedRoles.add("routed-" + n));
    allRoutedRoles = routedRoles.toString();
    routedRoles.forEach(
        role -> reeve.machine().write(reeve.roleFile(role), "Its test will replace this."));
    temporal.run("operator", "namespace", "create").expect(0);
    until("the namespace is served", () -> temporal.run("workflow", "count").code() == 0);
    up();
  }

  /** A session of a new role that is under admission. */
  Session routed(Script script, String... settings) {
    String role = routedRoles.remove();
    reeve
        .machine()
        .write(
            reeve.roleFile(role),
            Unchecked.get(
                () -> Files.readString(reeve.roleFile(reeve.role("chat", script, settings)))));
    return reeve.session(role);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(database);
  }

  /** Lets the time of the session's reservation pass. */
  void lapse(Session session) throws SQLException {
    try (Connection connection = connect();
        var update =
            connection.prepareStatement(
                "update admissions set expires_at = now() where session_id = ?")) {
      update.setString(1, session.id());
      update.execute();
    }
  }

  void up() {
    reeve.configure(
        """
        servers: { postgres: "%s", redis: "%s", temporal: "%s", temporal-namespace: %s }
        timing: { sweep: 300ms }
        admission: { roles: %s, %s, timeout: 2m, ttl: 2m }
        """
            .formatted(
                database,
                servers.redisUrl(),
                proxy.address(),
                temporal.namespace(),
                allRoutedRoles,
                policy.settings()));
    reeve.up();
  }

  @Override
  public void close() throws IOException {
    try (proxy;
        policy) {
      reeve.close();
    }
  }
}
