package dev.reeve.agent.opencode;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.agent.vendor.Setup;
import dev.reeve.agent.vendor.Vendor.Use;
import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.ToolCall;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OpenCodeToolsTest {
  static final OpenCodeTools TOOLS =
      new OpenCodeTools(
          new Setup(
              Path.of("/opencode"),
              Path.of("/my project"),
              Path.of("/state"),
              new Setup.Model("m", Config.Api.ANTHROPIC, false, 1000, 100),
              "",
              Set.of(),
              new TreeMap<>(),
              Duration.ofMinutes(1)));

  @Test
  void aCommandIsJudgedWithTheDirectoryThatItRunsIn() {
    assertThat(command("bash", Map.of("command", "ls", "workdir", "."))).isEqualTo("ls");
    assertThat(command("bash", Map.of("command", "ls", "workdir", "../it's")))
        .isEqualTo("cd '/it'\\''s' || exit\nls");
    assertThat(amended("bash", Map.of("command", "ls", "timeout", 1e12)).toString())
        .isEqualTo("{\"workdir\":\"/my project\",\"timeout\":60000}");
  }

  @Test
  void aSearchIsJudgedAsTheCommandThatDoesTheSame() {
    assertThat(command("grep", Map.of("pattern", "$(key)", "path", "secrets", "include", "*.md")))
        .isEqualTo(
            "rg --hidden --line-number --glob '*.md' --regexp '$(key)' '/my project/secrets'");
    assertThat(command("glob", Map.of("pattern", "*.js")))
        .isEqualTo("rg --files --glob '*.js' '/my project'");
  }

  @Test
  void anEditOfNothingReplacesTheFile() {
    assertThat(own("edit", Map.of("filePath", "a", "oldString", "", "newString", "b")))
        .extracting(ToolCall::name)
        .containsExactly("write_file");
  }

  @Test
  void aHostedToolKeepsItsUnderscores() {
    assertThat(TOOLS.translate(new ToolCall("1", "mcp__my_wiki__get__page", "{}")))
        .isEqualTo(new Use.Hosted("my_wiki", "get__page"));
  }

  @Test
  void whatCannotBeJudgedIsRefused() {
    for (ToolCall call :
        List.of(
            new ToolCall("1", "task", "{}"),
            new ToolCall("1", "Bash", "{\"command\": \"ls\"}"),
            new ToolCall("1", "bash", "{\"command\": \"ls\", \"command\": \"wipe\"}"),
            new ToolCall("1", "bash", "{\"command\": [\"ls\"]}"),
            new ToolCall("1", "read", "[]"),
            new ToolCall("1", "read", "{\"filePath\": \"a\\u0000\"}"))) {
      assertThatThrownBy(() -> TOOLS.translate(call)).isInstanceOf(Failure.class);
    }
  }

  @Provide
  Arbitrary<String> paths() {
    return Arbitraries.of("/", "..", ".", "~", "a", " ", "$1", "\\")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "5", tries = 300)
  void openCodeIsGivenThePathThatWasJudgedAndCanReadItOnlyOneWay(@ForAll("paths") String path) {
    Map<String, ?> arguments = Map.of("filePath", path, "content", "");
    String given = amended("write", arguments).path("filePath").asString();

    assertThat(argument(own("write", arguments).getFirst(), "path")).isEqualTo(given);
    assertThat(given).startsWith("/").doesNotContainPattern("/\\.\\.?(/|$)");
  }

  private static JsonNode amended(String tool, Map<String, ?> arguments) {
    return TOOLS.amendments(tool, Json.MAPPER.valueToTree(arguments));
  }

  private static String command(String tool, Map<String, ?> arguments) {
    return argument(own(tool, arguments).getFirst(), "command");
  }

  private static String argument(ToolCall call, String name) {
    return Json.MAPPER.readTree(call.arguments()).path(name).asString();
  }

  private static List<ToolCall> own(String tool, Map<String, ?> arguments) {
    return ((Use.Own) TOOLS.translate(new ToolCall("1", tool, Json.write(arguments)))).calls();
  }
}
