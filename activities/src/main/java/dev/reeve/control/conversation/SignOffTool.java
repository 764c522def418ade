package dev.reeve.control.conversation;

import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.journal.Event;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Parks the turn on a named decision, whose card all who name it share. */
public final class SignOffTool extends BuiltIn {
  public SignOffTool() {
    super(
        "request_sign_off",
        "Wait for your owner's yes or no on something that you were told needs one. Agents that name the same subject and scenario share the answer.",
        """
        {"type": "object", "additionalProperties": false, "required": ["subject"],
         "properties": {
          "subject": {"type": "string", "maxLength": 4000},
          "scenario": {"type": "string", "maxLength": 200},
          "reason": {"type": "string", "maxLength": 4000}}}\
        """);
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    String subject = AskOwnerTool.words(arguments, "subject");
    var request =
        new ApprovalRequest(
            ApprovalRequest.Kind.SIGN_OFF,
            subject,
            optional(arguments, "scenario").orElse(null),
            List.of(),
            List.of(),
            optional(arguments, "reason").orElse("The agent asks for your sign-off."));
    return invocation(
        new Action.Question(spec().name(), "Sign off " + subject),
        permit -> {
          Event.ApprovalSettled answer = permit.call().ask("sign-off", request);
          return switch (answer.status()) {
            case APPROVED ->
                ActionResult.ok(
                    "Signed off by " + answer.decidedBy() + AskOwnerTool.because(answer));
            case DENIED ->
                ActionResult.error("The sign-off was refused" + AskOwnerTool.because(answer));
            case EXPIRED, WITHDRAWN -> ActionResult.error("Nobody signed off in time.");
          };
        });
  }

  private static Optional<String> optional(JsonNode arguments, String field) {
    return arguments.path(field).asString("").isBlank()
        ? Optional.empty()
        : Optional.of(AskOwnerTool.words(arguments, field));
  }
}
