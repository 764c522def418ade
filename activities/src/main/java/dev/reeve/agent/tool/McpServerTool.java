package dev.reeve.agent.tool;

import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.govern.gate.Permit;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.Event;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.mcp.McpTool;
import dev.reeve.resource.model.ToolSpec;
import dev.reeve.resource.oauth.ConsentCards;
import dev.reeve.resource.oauth.Tokens;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A tool of an MCP server. What the server says of its own harmlessness grants nothing. */
record McpServerTool(McpServers servers, McpTool tool) implements Tool {
  @Override
  public ToolSpec spec() {
    return tool.spec();
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    return new Invocation(
        new Action.McpCall(
            tool.spec().name(), tool.server(), tool.host(), tool.name(), Json.canonical(arguments)),
        permit -> call(arguments, context, permit));
  }

  /** A call that is refused for want of consent has not run, so it can wait and be sent again. */
  private ActionResult call(JsonNode arguments, ToolContext context, Permit permit)
      throws InterruptedException {
    Optional<Event.ApprovalSettled> refused = ConsentRounds.refusalOf(permit.call());
    if (refused.isPresent()) {
      return notRun(refused.get());
    }
    try {
      return servers.call(tool, arguments, context.workplace().artifacts());
    } catch (Failure refusal) {
      if (!refusal.code().equals(Tokens.CONSENT_NEEDED)) {
        throw refusal;
      }
    }
    return notRun(
        ConsentRounds.ask(name ->
            permit.call().ask(name, ConsentCards.request(servers.resource(tool.server())))));
  }

  private ActionResult notRun(Event.ApprovalSettled answer) {
    String why =
        answer.status() == Event.ApprovalSettled.Status.APPROVED
            ? "refuses the token of each new sign-in"
            : "needs a sign-in, and its card was " + Words.of(answer.status());
    return ActionResult.error("Error, and not run: %s %s.".formatted(tool.server(), why));
  }
}
