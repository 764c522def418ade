package dev.reeve.automation.improve;

import static dev.reeve.migrations.jooq.Tables.EVENTS;
import static dev.reeve.migrations.jooq.Tables.MESSAGES;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.govern.policy.Restriction;
import dev.reeve.migrations.jooq.tables.records.ImprovementsRecord;
import dev.reeve.record.action.Action;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.Confines;
import dev.reeve.record.session.EmptySessions;
import dev.reeve.record.session.RunPlace;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Submission;
import dev.reeve.record.session.Workstyle;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jooq.DSLContext;
import tools.jackson.databind.JsonNode;

/**
 * The children of an improvement. Each has one turn in a scratch workspace of its own, so that
 * neither learns what the other answers.
 */
public record Advisers(
    Database database, Artifacts artifacts, Tasks tasks, Consumer<Submission> submit) {
  public static final String FENCE = "improver";

  /** They have their answer to give, and nothing outside their jail to act on. */
  public static final Restriction READ_AND_THINK =
      action ->
          action instanceof Action.OnFile
                  || action instanceof Action.Command
                  || action instanceof Action.ProcessInput
                  || action instanceof Action.ProcessRead
                  || action instanceof Action.ArtifactRead
              ? Optional.empty()
              : Optional.of("An improver has only its evidence, the brain and its own workspace.");

  enum Part {
    IMPROVER,
    FIXTURES;

    static List<Part> of(Wish wish) {
      List<Part> parts = new ArrayList<>();
      if (wish.change() == null) {
        parts.add(IMPROVER);
      }
      if (wish.usesFoundry()) {
        parts.add(FIXTURES);
      }
      return parts;
    }

    SessionId session(ImprovementsRecord row) {
      return new SessionId(row.getId() + "." + Words.of(this));
    }

    /** Whether this workspace of a run's place is that of such a child. */
    boolean names(String workspace) {
      return workspace.endsWith("." + Words.of(this));
    }
  }

  /** Part of the transaction that stores the improvement. */
  static void create(DSLContext transaction, ImprovementsRecord row) {
    Brief brief = Brief.of(row);
    for (Part part : Part.of(brief.wish())) {
      SessionId id = part.session(row);
      var place =
          new RunPlace(
              Improvement.owner(row.getId()), id.value(), row.getIncumbent(), row.getProject());
      EmptySessions.create(
          transaction, id, brief.role(), new Workstyle(null, false, false, null, place));
      EmptySessions.confine(transaction, id, Confines.NONE.with(new Confines.Fence(FENCE, "")));
    }
  }

  static List<Outbox.Letter> stop(DSLContext transaction, ImprovementsRecord row) {
    return Outbox.add(
        transaction,
        Children.STOP,
        Part.of(Brief.of(row).wish()).stream().map(part -> part.session(row).owner()).toList());
  }

  /** Gives the child its task unless it has it. Empty while it works. */
  Optional<JsonNode> ask(ImprovementsRecord row, Part part) throws InterruptedException {
    SessionId id = part.session(row);
    if (!database.sql().fetchExists(MESSAGES, MESSAGES.SESSION_ID.eq(id.value()))) {
      Brief.of(row).artifacts().forEach(it -> artifacts.hand(artifacts.get(it), id.owner()));
      Tasks.Task task = tasks.of(row, part);
      // A style with a root creates no session in the place of one that has been deleted.
      var style = new Workstyle(null, false, false, id.value());
      submit.accept(new Submission(id, task.text(), null, style, "task", null, task.schema()));
    }
    return database
        .sql()
        .select(EVENTS.DATA)
        .from(EVENTS)
        .where(
            EVENTS.OWNER.eq(id.owner()),
            Journal.ofType(Event.TurnEnded.class),
            EVENTS.TURN.eq(Children.TASK_TURN))
        .fetchOptional(event -> output(id, Json.read(event.value1(), Event.TurnEnded.class)));
  }

  private static JsonNode output(SessionId id, Event.TurnEnded turn) {
    if (turn.status() != Event.TurnEnded.Status.COMPLETED || turn.output() == null) {
      throw Failure.conflict(
          "child_failed",
          "%s gave no answer: %s"
              .formatted(id.value(), turn.error() == null ? "it was stopped." : turn.error()));
    }
    return turn.output();
  }
}
