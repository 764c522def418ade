package dev.reeve.control.child;

import dev.reeve.agent.brain.Outputs;
import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.agent.workspace.SessionChanges;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.govern.gate.PermittedCall;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.artifact.Artifact;
import dev.reeve.record.budget.Family;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.Confines;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Submission;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.revision.TurnBrains;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** Starts a child session in the caller's workspace. */
public final class SpawnTool extends BuiltIn {
  static final String NAME = "spawn_child";
  private static final int LONGEST_TASK = 100_000;

  private final TurnBrains brains;
  private final Outputs outputs;
  private final SessionChanges changes;
  private final Consumer<Submission> submit;

  public SpawnTool(
      TurnBrains brains, Outputs outputs, SessionChanges changes, Consumer<Submission> submit) {
    super(
        NAME,
        "Start another agent on a large, separate task, in your workspace and on your budget. It knows only the task. Returns at once.",
        """
        {"type": "object", "additionalProperties": false, "required": ["task"],
         "properties": {
          "task": {"type": "string"},
          "role": {"type": "string", "description": "By default your own."},
          "artifacts": {"type": "array", "maxItems": 20, "items": {"type": "string", "maxLength": 1000},
            "description": "For it to read: ids, or files in your artifacts directory."}}}\
        """);
    this.brains = brains;
    this.outputs = outputs;
    this.changes = changes;
    this.submit = submit;
  }

  @Override
  public boolean isOffered(ToolContext context) {
    return maySpawn(context);
  }

  static boolean maySpawn(ToolContext context) {
    return context.confines().ceilings().size() < Children.DEEPEST;
  }

  @Override
  public Invocation describe(JsonNode arguments, ToolContext context) {
    if (!maySpawn(context)) {
      throw Failure.tooLarge(
          "too_deep", "a child's child may spawn no children. Do the work yourself.");
    }
    String task = text(arguments, "task", LONGEST_TASK);
    if (task.isBlank()) {
      throw Failure.invalid("bad_argument", "task must not be blank.");
    }
    String named = arguments.path("role").asString("");
    Brain brain = brains.of(context.workplace().project());
    String role = brain.role(named.isBlank() ? context.role().name() : named).name();
    List<String> handed =
        arguments.path("artifacts").valueStream().map(JsonNode::asString).toList();
    String shown = handed.isEmpty() ? task : task + "\n\nWith the artifacts " + Json.write(handed);
    return invocation(
        new Action.Spawn(NAME, context.workplace().workspace(), role, shown),
        permit -> spawn(permit.call(), context, role, task, handed));
  }

  private ActionResult spawn(
      PermittedCall call, ToolContext context, String role, String task, List<String> handed)
      throws InterruptedException {
    List<Artifact> artifacts =
        handed.stream().map(name -> outputs.find(context.workplace(), name)).toList();
    JournalWriter journal = call.caller().journal();
    SessionId parent = SessionId.ofOwner(journal.owner()).orElseThrow();
    Event.TurnStarted start = journal.history().start().orElseThrow();
    var ceiling = new Confines.Ceiling(start.role(), start.roleDigest());
    SessionId child =
        journal.whileHeld(transaction -> {
          Family.show(transaction, parent.value(), journal.history().usage());
          return Children.create(transaction, parent, call.id(), role, ceiling);
        });
    changes.includeChild(context.workplace(), journal.turn(), child);
    try {
      submit.accept(Children.task(child, parent, task + outputs.hand(child, artifacts)));
    } catch (Failure refused) {
      var _ = journal.whileHeld(transaction -> Children.discardIfEmpty(transaction, child));
      throw refused;
    }
    return ActionResult.ok(
        "Started " + child.value() + ". Call " + Role.OBSERVE_TOOL + " for its answer.");
  }
}
