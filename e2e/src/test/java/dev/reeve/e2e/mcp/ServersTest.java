package dev.reeve.e2e.mcp;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.OwnPorts;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Servers that are added to a running Reeve, with server-everything over stdio and HTTP. */
@Tag("mcp")
@ExtendWith(SharedReeve.class)
class ServersTest {
  private static final String KEY = "dummy-key-of-the-server";

  @Test
  void aStdioServerRunsInAJailOfItsOwnAndIsStartedAgainWhenItDies(Reeve reeve) throws IOException {
    String name = unique("local");
    reeve
        .startUnder(
            List.of("env", "SERVER_KEY=" + KEY),
            "mcp",
            "add",
            name,
            "--env",
            "SERVER_KEY",
            "--env",
            "MODE=production",
            "--read-only",
            Peers.MODULES.toString(),
            "--",
            Peers.NODE,
            Peers.EVERYTHING,
            "stdio",
            name)
        .finish()
        .expect(0);
    assertWorks(reeve, name);

    String look =
        "cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; ls " + reeve.home().resolve("mcp");
    List<String> results = results(reeve, name, call(name, "get-env", Map.of()), Call.shell(look));
    assertThat(results.get(0))
        .contains("\"SERVER_KEY\": \"[key]\"", "\"MODE\": \"production\"")
        .doesNotContain(KEY, Reeve.KEY_VARIABLE);
    assertThat(results.get(1))
        .contains("No such file")
        .doesNotContain("SERVER_KEY", "server-everything");

    assertThat(Proc.mentioning(KEY)).isEmpty();

    List<ProcessHandle> first = running(name);
    first.forEach(ProcessHandle::destroyForcibly);
    until("the server is dead", () -> first.stream().noneMatch(Proc::isRunning));
    assertThat(echo(reeve, name)).isEqualTo("Echo: again");

    reeve.run("mcp", "rm", name).expect(0);
    assertThat(running(name)).isEmpty();
    assertThat(reeve.home().resolve("mcp")).isDirectoryNotContaining("glob:**/" + name + "*");
  }

  @Test
  void anImportedHttpServerWorksAndGetsANewSessionAfterARestart(Reeve reeve) throws IOException {
    String name = unique("remote");
    int port = OwnPorts.next();
    Path file =
        reeve
            .machine()
            .write(
                reeve.machine().newDirectory().resolve(".mcp.json"),
                """
                \uFEFF{"mcpServers": {
                  // As an editor leaves it.
                  "%1$s": {"type": "http", "url": "http://127.0.0.1:${PORT:-%2$d}/mcp", "headers": {"X-Key": "%3$s"}},
                  "%1$s-old": {"type": "sse", "url": "http://127.0.0.1:%2$d/sse"},
                  "%1$s-gone": {"command": "no-such-program"},
                }}
                """
                    .formatted(name, port, KEY));
    try (var _ = everything(reeve, port)) {
      String imported = reeve.run("mcp", "import", file.toString(), "--json").expect(1);
      assertThat(Json.parse(imported).list("items"))
          .map(item -> item.text("outcome"))
          .containsExactly("added", "failed", "added");
      assertThat(reeve.run("mcp", "tools", name).expect(0)).contains("mcp__" + name + "__echo");
      assertWorks(reeve, name);
    }
    try (var _ = everything(reeve, port)) {
      assertThat(echo(reeve, name)).isEqualTo("Echo: again");
    }

    Session session =
        Peers.session(reeve, name + "-gone", reeve.provider().script(say("Done.")), "guarded");
    assertThat(session.complete("Work.")).isEqualTo("Done.");
    assertThat(session.texts("notice", "text"))
        .singleElement()
        .asString()
        .contains("no-such-program: not found");
    assertThat(reeve.run("mcp", "list").expect(0)).contains(name, "tracker").doesNotContain(KEY);
    reeve
        .api()
        .post("/mcp/servers", Map.of("name", name, "command", "x"))
        .expectProblem(409, "mcp_server_exists");
    reeve
        .api()
        .post("/mcp/servers", Map.of("name", "../x", "command", "x"))
        .expectProblem(400, "invalid_request");
    reeve.api().delete("/mcp/servers/tracker").expectProblem(409, "mcp_server_configured");
    List.of(name, name + "-gone").forEach(added -> reeve.api().delete("/mcp/servers/" + added));
  }

  private static void assertWorks(Reeve reeve, String server) throws IOException {
    List<String> results =
        results(
            reeve,
            server,
            call(server, "get-sum", Map.of("a", 2, "b", 3)),
            call(server, "trigger-long-running-operation", Map.of("duration", 0.2, "steps", 2)),
            call(server, "get-resource-reference", Map.of("resourceId", -1)),
            call(server, "get-tiny-image", Map.of()));
    assertThat(results.get(0)).contains("is 5");
    assertThat(results.get(1)).contains("completed");
    assertThat(results.get(2)).startsWith("Error");
    Path image = Path.of(results.get(3).replaceFirst("(?s).*saved as (\\S+)].*", "$1"));
    assertThat(Files.readAllBytes(image)).startsWith(0x89, 'P', 'N', 'G');
  }

  private static String echo(Reeve reeve, String server) {
    return results(reeve, server, call(server, "echo", Map.of("message", "again"))).getFirst();
  }

  private static List<String> results(Reeve reeve, String server, Call... calls) {
    Script script = reeve.provider().script(calls(calls), say("Done."));
    Peers.session(reeve, server, script, "autonomous").complete("Use the tools.");
    return script.lastPrompt().toolResults();
  }

  private static Call call(String server, String tool, Map<String, ?> arguments) {
    return Call.of("mcp__" + server + "__" + tool, arguments);
  }

  private static List<ProcessHandle> running(String name) {
    return Proc.mentioning(name).stream().filter(Proc::isRunning).toList();
  }

  private static Command everything(Reeve reeve, int port) {
    List<String> line = new ArrayList<>(List.of("env", "PORT=" + port));
    line.addAll(Peers.node(Peers.EVERYTHING, "streamableHttp"));
    Command server = reeve.machine().start(line);
    server.awaitOutput("listening on port");
    return server;
  }
}
