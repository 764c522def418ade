package dev.reeve.agent.opencode;

import dev.reeve.agent.vendor.Link;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * OpenCode's two ways of asking. The plugin sees every call. OpenCode's own permissions miss some,
 * such as a command that only redirects, so they merely refuse what the plugin has not let go.
 */
final class Approvals {
  private static final String NO_VERDICT = "Denied, and not run: Reeve gave no verdict.";

  private final Link link;
  private final Server server;
  private final OpenCodeTools tools;
  private final StoredCalls storedCalls;
  private volatile boolean greeted;
  private final Set<String> allowed = ConcurrentHashMap.newKeySet();

  Approvals(Link link, Server server, OpenCodeTools tools, StoredCalls storedCalls) {
    this.storedCalls = storedCalls;
    this.link = link;
    this.server = server;
    this.tools = tools;
  }

  /** OpenCode skips a plugin that it cannot load, and says nothing. */
  void confirm() throws IOException {
    // Its project is open, with every plugin loaded, by the time that it answers.
    var _ = server.call("GET", "/permission", null);
    if (!greeted) {
      throw Link.unconfirmed(OpenCode.NAME, "it did not load Reeve's plugin");
    }
    if (!server.refusesStrangers()) {
      throw Link.unconfirmed(OpenCode.NAME, "its server answers without the password");
    }
  }

  JsonNode answerPlugin(JsonNode request) throws InterruptedException {
    ObjectNode reply = Json.MAPPER.createObjectNode();
    if (!server.hasPassword(request.path("password").stringValue(""))) {
      return reply.put("denial", NO_VERDICT);
    }
    if (request.has("greeting")) {
      greeted = true;
      return reply;
    }
    String call = request.path("call").stringValue("");
    storedCalls.beginning(call);
    try {
      Optional<String> denial = link.ask(call).get();
      if (denial.isPresent()) {
        return reply.put("denial", denial.get());
      }
      reply.set(
          "amended",
          tools.amendments(request.path("tool").stringValue(""), request.path("arguments")));
      allowed.add(call);
      return reply;
    } catch (ExecutionException | CancellationException | Failure _) {
      return reply.put("denial", NO_VERDICT);
    }
  }

  void answerPermission(JsonNode asked) throws IOException {
    if (allowed.contains(asked.at("/tool/callID").stringValue(""))) {
      var _ =
          server.call(
              "POST",
              "/permission" + Server.step(asked.path("id").stringValue("")) + "/reply",
              Json.MAPPER.createObjectNode().put("reply", "once"));
    } else {
      link.failed(Link.unconfirmed(OpenCode.NAME, "a call got past Reeve's plugin").getMessage());
    }
  }

  void finished(String call) {
    allowed.remove(call);
  }
}
