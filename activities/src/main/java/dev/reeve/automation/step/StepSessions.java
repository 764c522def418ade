package dev.reeve.automation.step;

import static dev.reeve.migrations.jooq.Tables.MESSAGES;
import static dev.reeve.migrations.jooq.Tables.RUNS;
import static dev.reeve.migrations.jooq.Tables.RUN_STEPS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Furnishings;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.RunStepsRecord;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Submission;
import dev.reeve.record.session.Workstyle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jooq.impl.DSL;

/** Gives the sessions of steps their tasks. */
public final class StepSessions implements Furnisher {
  /** The kind of outbox letter whose payload is the id of a step's session that has no task yet. */
  public static final String SUBMIT = "submit step";

  /** The kernel takes no variable of more than 128 KiB. */
  private static final int LONGEST_VARIABLES = 100_000;

  private static final String OWNER_PREFIX = "session/run_";

  private final Database database;
  private final Outbox outbox;
  private final Steps steps;
  private final BiFunction<String, String, Step> definitions;

  /** {@code definitions} gives a run's step by its name. */
  public StepSessions(
      Database database, Outbox outbox, Steps steps, BiFunction<String, String, Step> definitions) {
    this.database = database;
    this.outbox = outbox;
    this.steps = steps;
    this.definitions = definitions;
  }

  /** It is safe to repeat. A refusal fails the attempt. */
  public void submit(String session, Consumer<Submission> submissions) {
    Optional<Assignment> assignment =
        find(session).filter(found -> StepStatus.of(found.row()) == StepStatus.RUNNING);
    if (assignment.isEmpty()) {
      return;
    }
    Step step = assignment.get().step();
    try {
      checkVariables(assignment.get().environment());
      // A style with a root creates no session in the place of one that has been deleted.
      submissions.accept(
          new Submission(
              new SessionId(session),
              assignment.get().message(),
              null,
              new Workstyle(null, false, false, session),
              "task",
              step.work().kind() == Work.Kind.PROMPT
                  ? Isolation.runtimeOf(database.sql(), assignment.get().row().getRunId())
                  : RuntimeChain.NO_MODEL,
              null));
    } catch (Failure refusal) {
      if (refusal.code().equals("admission_unavailable")) {
        throw refusal;
      }
      refuse(assignment.get(), refusal);
    }
  }

  @Override
  public void furnish(ToolContext context, Furnishings jail) {
    String owner = context.workplace().owner();
    if (jail.runsCommand() && owner.startsWith(OWNER_PREFIX)) {
      find(SessionId.ofOwner(owner).orElseThrow().value())
          .ifPresent(assignment -> {
            assignment.environment().forEach(jail::variable);
            if (assignment.step().work().kind() == Work.Kind.RUN) {
              // Within the command, it would need a rule of its own.
              jail.beforeCommand("set -eo pipefail");
            }
            jail.variable("REEVE_ARTIFACTS", context.workplace().artifacts().toString());
          });
    }
  }

  Optional<Assignment> find(String session) {
    return database
        .sql()
        .fetchOptional(RUN_STEPS, RUN_STEPS.SESSION.eq(session))
        .map(row -> new Assignment(definitions.apply(row.getRunId(), row.getStep()), row));
  }

  /**
   * The sessions whose outputs it is handed, by folder: those of its needs, or in a flow of all.
   */
  List<Assignment> feeding(Assignment assignment) {
    return database
        .sql()
        .selectFrom(RUN_STEPS)
        .where(
            RUN_STEPS.RUN_ID.eq(assignment.row().getRunId()),
            RUN_STEPS.STATUS.eq(Words.of(StepStatus.SUCCEEDED)),
            RUN_STEPS.SESSION.isNotNull(),
            RUN_STEPS
                .STEP
                .in(assignment.step().needs())
                .orExists(
                    DSL.selectOne()
                        .from(RUNS)
                        .where(RUNS.ID.eq(RUN_STEPS.RUN_ID), RUNS.STATE.isNotNull())))
        .orderBy(RUN_STEPS.STEP, RUN_STEPS.ITEM)
        .fetch()
        .map(row -> new Assignment(definitions.apply(row.getRunId(), row.getStep()), row));
  }

  private void refuse(Assignment assignment, Failure refusal) {
    RunStepsRecord seen = assignment.row();
    var _ =
        HeldRun.change(
            database,
            outbox,
            seen.getRunId(),
            run -> {
              run.find(seen.getStep(), seen.getItem())
                  .filter(row ->
                      seen.getSession().equals(row.getSession())
                          && StepStatus.of(row) == StepStatus.RUNNING)
                  // A repeated letter may be refused after the first was taken.
                  .filter(row ->
                      run.sql().fetchCount(MESSAGES, MESSAGES.SESSION_ID.eq(row.getSession())) == 0)
                  .ifPresent(
                      row -> steps.conclude(run, assignment.step(), row, Ending.of(refusal)));
              run.post(Decisions.WAKE, run.owner());
              return true;
            });
  }

  private static void checkVariables(Map<String, String> environment) {
    String all = String.join("", environment.values());
    if (all.indexOf('\0') >= 0 || all.getBytes(UTF_8).length > LONGEST_VARIABLES) {
      throw Failure.invalid(
          "invalid_variable", "A command's env is at most 100,000 bytes, with no NUL.");
    }
  }
}
