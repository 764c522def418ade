package dev.reeve.control.conversation;

import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.govern.gate.PermittedCall;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.journal.Event;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Parks the turn on a question, and returns the owner's answer. */
public final class AskOwnerTool extends BuiltIn {
  private static final int LONGEST_BYTES = 16_000;

  public AskOwnerTool() {
    super(
        "ask_owner",
        "Ask your owner and wait, which may take hours. Only for what you can neither find out nor safely decide.",
        """
        {"type": "object", "additionalProperties": false, "required": ["question"],
         "properties": {
          "question": {"type": "string", "maxLength": 4000},
          "choices": {"type": "array", "maxItems": 10, "items": {"type": "string", "maxLength": 200}}}}\
        """);
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    String question = words(arguments, "question");
    List<String> choices =
        arguments
            .path("choices")
            .valueStream()
            .map(
                choice -> words(Json.MAPPER.createObjectNode().set("a choice", choice), "a choice"))
            .distinct()
            .toList();
    return invocation(
        new Action.Question(spec().name(), question),
        permit -> {
          PermittedCall call = permit.call();
          // The same words mean something else in another conversation, so no card is shared.
          String asker = call.caller().journal().owner() + " " + call.id();
          Event.ApprovalSettled answer =
              call.ask(
                  "question",
                  new ApprovalRequest(
                      ApprovalRequest.Kind.QUESTION,
                      question,
                      asker,
                      List.of(),
                      List.of(),
                      "The agent needs your answer to go on.",
                      choices));
          return switch (answer.status()) {
            case APPROVED -> ActionResult.ok("The owner answered: " + answer.reason());
            case DENIED -> ActionResult.error("The owner declined to answer" + because(answer));
            case EXPIRED, WITHDRAWN -> ActionResult.error("Nobody answered in time.");
          };
        });
  }

  static String words(JsonNode arguments, String field) {
    String words = text(arguments, field, LONGEST_BYTES).strip();
    if (words.isEmpty()) {
      throw Failure.invalid("bad_argument", field + " must not be blank.");
    }
    return words;
  }

  static String because(Event.ApprovalSettled answer) {
    return answer.reason() == null ? "." : ": " + answer.reason();
  }
}
