package dev.reeve.agent.tool;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.Catalogs;
import dev.reeve.base.config.McpCatalog;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.ScriptedServer;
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
import org.junit.jupiter.api.Test;

class ToolboxesTest {
  @Test
  void aServerThatIsDownCostsANoticeAndAnApprovedCallWaitsForIt() throws Exception {
    try (var server = new ScriptedServer();
        var http = new Http(Map.of());
        var servers = new McpServers(config(server), Map.of(), http)) {
      var toolboxes = new Toolboxes(List.of(), servers);
      Path none = Path.of("/none");
      var context =
          new ToolContext(
              new Workplace("owner", null, none, none, none, none, none),
              Roles.with("mcp: [tracker]"));
      List<String> notices = new ArrayList<>();
      server.script = request -> request.reply(503, "text/plain", "restarting");
      Toolbox without = toolboxes.open(context, notices::add);
      server.script = ToolboxesTest::serve;

      Toolbox with =
          toolboxes.awaitServerOf(new ToolCall("1", "mcp__tracker__close", "{}"), without, context);

      assertThat(without.offered()).isEmpty();
      assertThat(notices).singleElement().asString().contains("tracker");
      assertThat(with.offered()).extracting(ToolSpec::name).containsExactly("mcp__tracker__close");
    }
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
