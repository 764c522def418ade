package dev.reeve.automation.improve;

import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.project.Project;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Lets an agent start an improvement for its project, and observe or cancel its own. */
public final class ImproveTool extends BuiltIn {
  private static final String NAME = "improve";

  private final Intake intake;
  private final Course course;

  public ImproveTool(Intake intake, Course course) {
    super(
        NAME,
        "Ask for a change to your skills or prompts. Another agent drafts it, and it is kept only if trials show that it helps. Returns at once.",
        """
        {"type": "object", "additionalProperties": false,
         "properties": {
          "action": {"enum": ["start", "observe", "cancel"], "description": "Default: start."},
          "id": {"type": "string", "maxLength": 64, "description": "To observe or cancel."},
          "goal": {"type": "string"},
          "skillOnly": {"type": "boolean"},
          "scenario": {"type": "string", "maxLength": 64},
          "benchmark": {"type": "string", "maxLength": 64},
          "evidence": {"type": "array", "maxItems": 20, "items": {"type": "string", "maxLength": 128},
            "description": "Artifact ids. Default: the scenario's latest runs, or else this session."}}}\
        """);
    this.intake = intake;
    this.course = course;
  }

  /** Neither a stranger's chat nor a trial may start anything. */
  @Override
  public boolean isOffered(ToolContext context) {
    return context.confines().fences().isEmpty();
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    if (!isOffered(context)) {
      throw Failure.invalid("fenced", "this session cannot use improvements.");
    }
    String owner = context.workplace().owner();
    String action = arguments.path("action").asString("start");
    if (action.equals("start")) {
      Wish wish = wish(arguments, context);
      return invocation(
          new Action.Improvement(NAME, false, "Start an improvement:\n" + Json.write(wish)),
          permit -> told(intake.start(wish, owner, owner + " " + permit.call().id())));
    }
    String id = arguments.has("id") ? text(arguments, "id", 64) : "without an id";
    if (!course.improvements().get(id).origin().equals(owner)) {
      throw Failure.notFound("improvement_not_found", "There is no improvement " + id + ".");
    }
    return action.equals("cancel")
        ? invocation(new Action.Cancel(NAME, owner, id), _ -> told(course.cancel(id)))
        : invocation(
            new Action.Improvement(NAME, true, "Observe " + id),
            _ -> told(course.improvements().get(id)));
  }

  private Wish wish(JsonNode arguments, ToolContext context) {
    SessionId session = SessionId.ofOwner(context.workplace().owner()).orElseThrow();
    List<String> evidence =
        arguments.path("evidence").valueStream().map(JsonNode::asString).toList();
    intake.evidence().requireOwn(session, evidence);
    Project project = context.workplace().project();
    return new Wish(
        optional(arguments, "goal"),
        project == null ? null : project.name(),
        context.role().name(),
        arguments.path("skillOnly").asBoolean(false),
        optional(arguments, "scenario"),
        optional(arguments, "benchmark"),
        evidence.isEmpty() && !arguments.has("scenario") ? List.of(session.value()) : evidence,
        null);
  }

  private static @Nullable String optional(JsonNode arguments, String field) {
    return arguments.has(field) ? text(arguments, field, Intake.LONGEST_GOAL) : null;
  }

  private static ActionResult told(Improvement improvement) {
    return ActionResult.ok(
        Json.write(
            Json.MAPPER
                .<ObjectNode>valueToTree(improvement)
                .retain("id", "status", "summary", "code", "detail")));
  }
}
