package dev.reeve.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.Config;
import dev.reeve.base.json.Json;
import dev.reeve.govern.gate.Permit;
import dev.reeve.govern.gate.PermittedCall;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Verdict;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Roles;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.io.TempDirDeletionStrategy;

/** One session's tools on real jails, with a gate that permits everything but connections. */
final class JailedSession implements AutoCloseable {
  /** JUnit warns of each link that it deletes, and a jail's copy of /etc has dozens. */
  private static final Logger CLEAN_UP =
      Logger.getLogger(TempDirDeletionStrategy.Standard.class.getName());

  static {
    CLEAN_UP.setLevel(Level.SEVERE);
  }

  final Path root;
  final Path workspace;
  final Workplace workplace;
  final Jails jails;
  final List<String> connections = new CopyOnWriteArrayList<>();
  Role role = Roles.with("network: none");
  Verdict connectionVerdict = Verdict.deny(Verdict.Source.RULE, "rule 1 forbids it");

  private final BuiltInTools tools;
  private ToolContext context;

  JailedSession(Path directory, Path... readOnly) throws IOException {
    this(directory, List.of(readOnly), List.of(), Map.of());
  }

  JailedSession(Path directory, List<Path> readOnly, List<Path> writable, Map<String, String> env)
      throws IOException {
    root = directory.toRealPath();
    workspace = Files.createDirectories(root.resolve("my project"));
    Path home = Files.createDirectories(root.resolve("reeve"));
    Path session = home.resolve("sessions/a");
    workplace =
        new Workplace(
            "session/a",
            null,
            workspace,
            session.resolve("home"),
            session.resolve("temp"),
            session.resolve("artifacts"),
            session.resolve("cache"));
    jails =
        new Jails(
            new Jails.Host(
                home,
                home.resolve("run"),
                Files.createDirectories(home.resolve("brain")),
                Path.of(Objects.requireNonNull(System.getenv("REEVE_TOOLS"), "REEVE_TOOLS")),
                Map.of("HOME", root.toString(), "PATH", workspace + "/bin:/usr/bin:/bin"),
                Set::of),
            new Config.Jail(Duration.ofSeconds(30), readOnly, writable, env));
    tools = new BuiltInTools(jails, new Egress((_, _, _) -> Optional.empty()));
    context = new ToolContext(workplace, role);
  }

  List<String> endTurn() {
    return tools.processes().end(context, "its turn ended");
  }

  /** A jail that is being built ahead makes its mount points, even as JUnit deletes them. */
  @Override
  public void close() {
    endTurn();
  }

  Tool.Invocation describe(String tool, Map<String, ?> arguments) throws InterruptedException {
    if (!context.role().equals(role)) {
      endTurn();
      context = new ToolContext(workplace, role);
    }
    return tools.all().stream()
        .filter(known -> known.spec().name().equals(tool))
        .findFirst()
        .orElseThrow()
        .describe(Json.MAPPER.valueToTree(arguments), context);
  }

  ActionResult execute(Tool.Invocation invocation) throws InterruptedException {
    return invocation.execute(
        new Permit() {
          @Override
          public Action action() {
            return invocation.action();
          }

          @Override
          public PermittedCall call() {
            throw new AssertionError("These tools never park");
          }

          @Override
          public Verdict connect(String host, int port) {
            connections.add(host + ":" + port);
            return connectionVerdict;
          }

          @Override
          public void refused(String host, int port, String reason) {}
        });
  }

  ActionResult call(String tool, Map<String, ?> arguments) throws InterruptedException {
    return execute(describe(tool, arguments));
  }

  ActionResult shell(String command) throws InterruptedException {
    return call("shell", Map.of("command", command));
  }

  void prepare(String command) throws InterruptedException {
    ActionResult result = shell("set -e\n" + command);
    assertThat(result.status()).as(result.output()).isEqualTo(ActionResult.Status.OK);
  }
}
