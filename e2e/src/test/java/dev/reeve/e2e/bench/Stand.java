package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Fixtures;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** The one Reeve of all benchmarks, on its default settings, and the table that they fill. */
final class Stand implements AutoCloseable {
  /** The provider whose window no conversation fills. */
  static final String WIDE = "wide";

  /** The provider whose conversations are compacted every hundred calls or so. */
  static final String NARROW = "narrow";

  /** Gives a benchmark the stand, and says how long it took. */
  static final class Shared implements ParameterResolver, InvocationInterceptor {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
      return parameter.getParameter().getType() == Stand.class;
    }

    @Override
    public Stand resolveParameter(ParameterContext parameter, ExtensionContext context) {
      Stand stand = Fixtures.shared(context, Stand.class, Stand::new);
      if (stand.reeve.server() == null) {
        stand.reeve.up();
      }
      return stand;
    }

    @Override
    public void interceptTestMethod(
        Invocation<Void> bench,
        ReflectiveInvocationContext<Method> method,
        ExtensionContext context)
        throws Throwable {
      double began = Measure.now();
      bench.proceed();
      System.out.printf(
          "%s took %.0f s%n",
          method.getTargetClass().getSimpleName(), (Measure.now() - began) / 1_000);
    }
  }

  final Reeve reeve = new Reeve();
  final LeanModel model = new LeanModel();
  final Table table = new Table();
  private ProcessHandle warmed;

  private Stand() {
    Agent.installAll(reeve);
    Path settings = reeve.home().resolve("reeve.yaml");
    String providers =
        """
        providers:
          %1$s: { api: openai-chat, base-url: "%3$s", context-tokens: 100000000 }
          %2$s: { api: openai-chat, base-url: "%3$s", context-tokens: 16000 }
        """
            .formatted(WIDE, NARROW, model.url());
    String rest = Unchecked.get(() -> Files.readString(settings));
    reeve.machine().write(settings, rest.replace("providers:\n", providers));
  }

  /** A call of the MCP server's, which does nothing. */
  static Call effect() {
    return Call.fileIssue(unique("issue"));
  }

  /** A new role on the lean model, which may do anything as often as it likes. */
  String role(String provider, String... settings) {
    String all = "profile: autonomous\nbudget: { turn: { calls: 100000 } }\n";
    return Agent.sessionOn("native:" + provider + "/lean", reeve, all + String.join("\n", settings))
        .role();
  }

  Session session(String... settings) {
    return reeve.session(role(WIDE, settings));
  }

  /** Takes a turn, which must complete. */
  Play play(Session session, Play play) {
    assertThat(session.complete(model.cue(play))).isEqualTo(Play.ANSWER);
    return play;
  }

  /** So that its warm CLI does not run beside later measurements. */
  void delete(Session session) {
    assertThat(reeve.api().delete(session.path()).status()).isEqualTo(204);
  }

  /** Has the JVM compile the path of a turn, once after each start. */
  void warmUp() {
    if (!reeve.server().process().equals(warmed)) {
      warmed = reeve.server().process();
      String role = role(WIDE);
      Measure.together(
          4, Size.of(2, 80), _ -> play(reeve.session(role), Play.of(25, Stand::effect)));
    }
  }

  /** Stores in bulk what would take too long to make through the API. */
  void seed(String sql) {
    int port =
        reeve.server().descendants("postgres").stream()
            .flatMap(process -> Proc.listeningPorts(process).stream())
            .findFirst()
            .orElseThrow();
    Unchecked.get(() -> {
      String password = Files.readString(reeve.home().resolve("data/postgres/password")).strip();
      String url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
      try (var connection = DriverManager.getConnection(url, "reeve", password);
          var statement = connection.createStatement()) {
        statement.execute(sql);
        // PostgreSQL would do this by itself, in the middle of a measurement.
        statement.execute("vacuum analyze");
        return statement.execute("checkpoint");
      }
    });
  }

  @Override
  public void close() throws IOException {
    try (model) {
      reeve.close();
    }
  }
}
