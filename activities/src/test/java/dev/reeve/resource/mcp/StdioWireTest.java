package dev.reeve.resource.mcp;

import static dev.reeve.record.action.ActionResult.Status.UNKNOWN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.Catalogs;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.sandbox.JailedProcess;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class StdioWireTest {
  /** A server of the modern generation. It does not answer while the file named hang exists. */
  private static final String SERVER =
      """
      echo started >> log
      while read -r line; do
        [ -e hang ] && continue
        [[ $line =~ \\"id\\":([0-9]+) ]] || continue
        answer() { echo "{\\"jsonrpc\\":\\"2.0\\",\\"id\\":${BASH_REMATCH[1]},$1}"; }
        case $line in
          *'"initialize"'*) answer '"error":{"code":-32601,"message":"Method not found"}' ;;
          *server/discover*) answer '"result":{"capabilities":{"tools":{}}}' ;;
          *tools/list*) answer '"result":{"tools":[{"name":"work"}]}' ;;
          *fatal*) echo called >> log; exit ;;
          *2026-07-28*) answer '"result":{"content":[{"type":"text","text":"done"}]}' ;;
        esac
      done
      """;

  @TempDir private Path directory;

  @Test
  void aModernServerThatExitsDuringACallIsStartedAgainWithoutThatCall() throws Exception {
    try (Connection server = connect("30s")) {
      assertThat(call(server, "fine")).isEqualTo(ActionResult.ok("done"));

      assertThat(call(server, "fatal").status()).isEqualTo(UNKNOWN);

      assertThat(call(server, "fine")).isEqualTo(ActionResult.ok("done"));
      assertThat(log()).containsOnlyOnce("called");
    }
  }

  @Test
  void aServerThatNoLongerListsItsToolsIsStartedAgain() throws Exception {
    try (Connection server = connect("1s")) {
      server.tools();
      int starts = log().size();
      Path hang = Files.createFile(directory.resolve("hang"));
      server.forgetTools();
      assertThatThrownBy(server::tools).hasMessageContaining("gave no answer");
      Files.delete(hang);
      server.forgetTools();

      assertThat(server.tools()).hasSize(1);
      assertThat(log()).hasSizeGreaterThan(starts);
    }
  }

  private ActionResult call(Connection server, String how) throws InterruptedException {
    return server.call(
        server.tools().getFirst(), Json.MAPPER.createObjectNode().put("how", how), directory);
  }

  private List<String> log() throws IOException {
    return Files.readAllLines(directory.resolve("log"), UTF_8);
  }

  private Connection connect(String timeout) {
    McpServer server =
        Catalogs.of("local: {command: bash, timeout: " + timeout + "}").require("local");
    var redaction = Redaction.of("local", McpServer.Values.NONE);
    return new Connection(
        server, unasked -> new StdioWire(this::start, unasked, redaction), InstantSource.system());
  }

  private LocalServers.Running start() {
    try {
      var command = new ProcessBuilder("bash", "-c", SERVER).directory(directory.toFile());
      return new LocalServers.Running(new Unjailed(command.start()), () -> "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private record Unjailed(Process process) implements JailedProcess {
    @Override
    public OutputStream stdin() {
      return process.getOutputStream();
    }

    @Override
    public InputStream stdout() {
      return process.getInputStream();
    }

    @Override
    public InputStream stderr() {
      return process.getErrorStream();
    }

    @Override
    public Exit waitFor() throws InterruptedException {
      return new Exit(process.waitFor(), false);
    }

    @Override
    public void kill() {
      process.destroyForcibly();
    }

    @Override
    public void close() {
      kill();
    }
  }
}
