package dev.reeve.control.child;

import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.failure.Failure;
import dev.reeve.control.conversation.SessionWork;
import dev.reeve.govern.gate.PermittedCall;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.brain.Role;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reports on the caller's own children, after waiting for them or stopping them. */
public final class ObserveTool extends BuiltIn {
  private final Children children;
  private final Reports reports;
  private final SessionWork stopper;

  public ObserveTool(Children children, Reports reports, SessionWork stopper) {
    super(
        Role.OBSERVE_TOOL,
        "Wait for one child, or all of this turn's, and get their answers. Or only look, or stop them.",
        """
        {"type": "object", "additionalProperties": false,
         "properties": {
          "child": {"type": "string", "maxLength": 128},
          "action": {"type": "string", "enum": ["wait", "look", "stop"]}}}\
        """);
    this.children = children;
    this.reports = reports;
    this.stopper = stopper;
  }

  @Override
  public boolean isOffered(ToolContext context) {
    return SpawnTool.maySpawn(context);
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    String named = arguments.path("child").asString("");
    String action = arguments.path("action").asString("wait");
    String which = named.isEmpty() ? "the children" : new SessionId(named).value();
    return invocation(
        action.equals("stop")
            ? new Action.Cancel(Role.OBSERVE_TOOL, context.workplace().owner(), which)
            : new Action.Observation(Role.OBSERVE_TOOL, which),
        permit -> observe(permit.call(), named, action));
  }

  private ActionResult observe(PermittedCall call, String named, String action)
      throws InterruptedException {
    JournalWriter journal = call.caller().journal();
    if (action.equals("stop")) {
      for (Children.Child child : chosen(journal, named)) {
        stopper.on(child.id());
      }
    }
    List<Children.Child> chosen = chosen(journal, named);
    List<Children.Child> working = chosen.stream().filter(Children.Child::working).toList();
    if (action.equals("wait") && !working.isEmpty()) {
      throw call.rest(Reports.waitingFor(working));
    }
    children.markReported(chosen.stream().filter(child -> !child.working()).toList());
    return ActionResult.ok(reports.on(chosen));
  }

  private List<Children.Child> chosen(JournalWriter journal, String named) {
    SessionId parent = SessionId.ofOwner(journal.owner()).orElseThrow();
    List<Children.Child> chosen =
        named.isEmpty()
            ? children.of(parent, journal.turn())
            : children.of(parent).stream()
                .filter(child -> child.id().value().equals(named))
                .toList();
    if (chosen.isEmpty()) {
      throw Failure.notFound(
          "child_not_found",
          named.isEmpty() ? "this turn has no children." : "you have no child " + named + ".");
    }
    return chosen;
  }
}
