package dev.reeve.agent.opencode;

import dev.reeve.agent.vendor.Resumption;
import dev.reeve.agent.vendor.SessionLost;
import dev.reeve.record.action.ActionResult;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The parts of a message in which OpenCode keeps a tool call and its result. */
final class Parts {
  /** Only steering messages and a compaction can follow the answer that is looked for. */
  private static final int RECENT_MESSAGES = 100;

  private Parts() {}

  /** Empty while the call has none. */
  static Optional<ActionResult> result(JsonNode part) {
    JsonNode state = part.path("state");
    return switch (state.path("status").stringValue("")) {
      case "completed" -> Optional.of(completed(state));
      case "error" -> Optional.of(ActionResult.error(state.path("error").stringValue("")));
      default -> Optional.empty();
    };
  }

  /** An old part is announced again when its output is dropped to save room. */
  static boolean isPruned(JsonNode part) {
    return part.at("/state/time").has("compacted");
  }

  /** Gives a new process the results of the calls at which the last one was killed. */
  static void complete(Server server, String session, List<Resumption.Result> results)
      throws IOException, SessionLost {
    if (results.isEmpty()) {
      return;
    }
    Map<String, ObjectNode> latest = new HashMap<>();
    for (JsonNode message :
        server.call("GET", session + "/message?limit=" + RECENT_MESSAGES, null)) {
      for (JsonNode part : message.path("parts")) {
        if (part instanceof ObjectNode tool && tool.path("callID").isString()) {
          latest.put(tool.path("callID").stringValue(), tool);
        }
      }
    }
    for (Resumption.Result result : results) {
      ObjectNode part = latest.get(result.call());
      if (part == null) {
        throw new SessionLost("OpenCode's conversation lacks the call " + result.call() + ".");
      }
      if (result(part).isEmpty()) {
        finish(part, result.result());
        String message = "/message" + Server.step(part.path("messageID").stringValue(""));
        String path = session + message + "/part" + Server.step(part.path("id").stringValue(""));
        var _ = server.call("PATCH", path, part);
      }
    }
  }

  private static void finish(ObjectNode part, ActionResult result) {
    JsonNode input = part.at("/state/input");
    ObjectNode state = part.putObject("state");
    state.set("input", input.isObject() ? input : part.objectNode());
    long now = System.currentTimeMillis();
    state.putObject("time").put("start", now).put("end", now);
    if (result.status() == ActionResult.Status.OK) {
      state.put("status", "completed").put("output", result.output()).put("title", "");
      state.putObject("metadata");
    } else {
      state.put("status", "error").put("error", result.output());
    }
  }

  /** To OpenCode, a command that fails or times out has completed. */
  private static ActionResult completed(JsonNode state) {
    String output = state.path("output").stringValue("");
    JsonNode exit = state.at("/metadata/exit");
    if (exit.isNull()) {
      return ActionResult.error(output);
    }
    return exit.asInt(0) == 0
        ? ActionResult.ok(output)
        : ActionResult.error(output.stripTrailing() + "\n[exit code " + exit.asInt(0) + "]");
  }
}
