package dev.reeve.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.Catalogs;
import dev.reeve.base.config.McpCatalog;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.ScriptedServer;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.resource.brain.Roles;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.model.ToolSpec;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ToolboxesTest {
  private static final Path NONE = Path.of("/none");
  private static final ToolContext CONTEXT =
      new ToolContext(
          new Workplace("owner", null, NONE, NONE, NONE, NONE, NONE), Roles.with("mcp: [tracker]"));
  private static final ToolCall CALL = new ToolCall("1", "mcp__tracker__close", "{}");
  private static final CallState PARKED = new CallState.Started("digest", true);

  @AutoClose private final ScriptedServer server = new ScriptedServer();
  @AutoClose private final Http http = new Http(Map.of());
  @AutoClose private final McpServers servers = new McpServers(config(server), Map.of(), http);
  private final Toolboxes toolboxes = new Toolboxes(List.of(), servers);

  @Test
  void aServerThatIsDownCostsANoticeAndOnlyACallThatWasParkedWaitsForIt() throws Exception {
    List<String> notices = new ArrayList<>();
    server.script = request -> request.reply(503, "text/plain", "restarting");
    Toolbox without = toolboxes.open(CONTEXT, notices::add);
    server.script = ToolboxesTest::serve;

    assertThat(without.offered()).isEmpty();
    assertThat(notices).singleElement().asString().contains("tracker");
    assertThatThrownBy(() -> without.describe(CALL, CONTEXT)).hasMessageContaining("restarting");
    assertThat(toolboxes.awaitServerOf(CALL, new CallState.New(), without, CONTEXT))
        .isSameAs(without);
    assertThat(toolboxes.awaitServerOf(CALL, PARKED, without, CONTEXT).offered())
        .extracting(ToolSpec::name)
        .containsExactly(CALL.name());
  }

  @Test
  void noCallWaitsForAServerThatWantsASignIn() throws Exception {
    server.script = request -> request.reply(401, "text/plain", "");
    Toolbox without = toolboxes.open(CONTEXT, _ -> {});

    assertThat(toolboxes.awaitServerOf(CALL, PARKED, without, CONTEXT)).isSameAs(without);
  }

  @ParameterizedTest
  @ValueSource(strings = {"{\"$ref\": \"#/properties/text\"}", "{\"pattern\": \"^(.|\\\\n)*$\"}"})
  void whatASchemaCannotCheckIsLeftToItsServer(String rule) {
    var schema = Json.MAPPER.readTree("{\"properties\": {\"text\": " + rule + "}}");
    String arguments = Json.write(Map.of("text", "x".repeat(500_000)));

    assertThat(new ToolArguments(new ToolSpec("tool", "", schema)).parse(arguments))
        .hasToString(arguments);
  }

  private static void serve(ScriptedServer.Request request) throws IOException {
    if (request.json().has("id")) {
      request.replyJson(
          """
          {"jsonrpc": "2.0", "id": %s, "result": {"protocolVersion": "2025-06-18", "tools": [{"name": "close"}]}}\
          """
              .formatted(request.json().path("id")));
    } else {
      request.reply(202, "text/plain", "");
    }
  }

  private static McpCatalog config(ScriptedServer server) {
    return Catalogs.of("tracker: {url: '" + server.url("/mcp") + "'}");
  }
}
