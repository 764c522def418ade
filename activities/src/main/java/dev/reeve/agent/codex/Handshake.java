package dev.reeve.agent.codex;

import dev.reeve.agent.vendor.Link;
import dev.reeve.agent.vendor.SessionLost;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Opens a conversation in a new process, once that has shown that it will ask before each tool. */
final class Handshake {
  /** A thread, as Codex calls it, and the file that it is recorded in. */
  record Conversation(String id, Path rollout) {}

  private static final String ALWAYS_ASK = "untrusted";

  private final Rpc rpc;
  private final Setup setup;

  Handshake(Rpc rpc, Setup setup) {
    this.rpc = rpc;
    this.setup = setup;
  }

  /** A null id starts a new one. */
  Conversation open(@Nullable String id) throws IOException, InterruptedException, SessionLost {
    rpc.call(
        "initialize",
        Map.of(
            "clientInfo", Map.of("name", "reeve", "version", "1"),
            "capabilities", Map.of("experimentalApi", true)));
    rpc.tell("initialized");
    confirmGate();
    JsonNode opened = startOrResume(id);
    if (!opened.path("approvalPolicy").asString("").equals(ALWAYS_ASK)
        || !opened.path("approvalsReviewer").asString("").equals("user")) {
      throw unconfirmed("it will not bring each approval to Reeve");
    }
    Path rollout = Path.of(opened.at("/thread/path").asString("")).normalize();
    if (!rollout.startsWith(setup.directory())) {
      throw unconfirmed("it does not record the conversation where it is told to");
    }
    return new Conversation(opened.at("/thread/id").asString(""), rollout);
  }

  private void confirmGate() throws IOException, InterruptedException {
    JsonNode hooks;
    JsonNode requirements;
    try {
      hooks =
          rpc.call("hooks/list", Map.of("cwds", List.of(setup.workspace().toString())))
              .at("/data/0/hooks");
      requirements = rpc.call("configRequirements/read", Map.of()).path("requirements");
    } catch (Rpc.Refused refused) {
      throw unconfirmed(String.valueOf(refused.getMessage()));
    }
    if (hooks.valueStream().noneMatch(this::isGate)
        || !requirements.at("/hooks/PreToolUse/0/hooks/0/onFailure").asString("").equals("block")) {
      throw unconfirmed("it has not taken Reeve's hook");
    }
    if (requirements.at("/featureRequirements/unified_exec").asBoolean(true)) {
      throw unconfirmed("it may feed a running command more input");
    }
  }

  private boolean isGate(JsonNode hook) {
    return hook.path("command").asString("").equals(Settings.hookCommand(setup))
        && hook.path("enabled").asBoolean(false)
        && hook.path("trustStatus").asString("").equals("managed");
  }

  private JsonNode startOrResume(@Nullable String id)
      throws IOException, InterruptedException, SessionLost {
    Map<String, Object> params = new HashMap<>();
    params.put("model", setup.model().id());
    params.put("cwd", setup.workspace().toString());
    params.put("approvalPolicy", ALWAYS_ASK);
    // The jail is the sandbox.
    params.put("sandbox", "danger-full-access");

    if (id == null) {
      return rpc.call("thread/start", params);
    }
    params.put("threadId", id);
    params.put("excludeTurns", true);
    try {
      return rpc.call("thread/resume", params);
    } catch (Rpc.Refused refused) {
      throw new SessionLost(String.valueOf(refused.getMessage()));
    }
  }

  private static Failure unconfirmed(String finding) {
    return Link.unconfirmed("codex", finding);
  }
}
