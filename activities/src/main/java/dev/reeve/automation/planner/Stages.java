package dev.reeve.automation.planner;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.govern.gate.Questions;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.budget.MustWait;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.resource.brain.Brain;
import dev.reeve.workflows.plan.NextStage;
import dev.reeve.workflows.plan.Stage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Takes a claimed plan through one stage, or as far as a person's word is needed. */
public final class Stages {
  /** Nothing wakes a plan when agents are resumed or a breaker is reset, so it looks again. */
  private static final Duration WHILE_PAUSED = Duration.ofSeconds(5);

  private static final long LONGEST_REST_MILLIS = 60_000;

  private final Journal journal;
  private final Drafts drafts;
  private final Questions questions;
  private final Consultant consultant;
  private final Pipelines pipelines;
  private final Function<@Nullable String, Brain> brainOfProject;

  public Stages(
      Journal journal,
      Drafts drafts,
      Questions questions,
      Consultant consultant,
      Pipelines pipelines,
      Function<@Nullable String, Brain> brainOfProject) {
    this.journal = journal;
    this.drafts = drafts;
    this.questions = questions;
    this.consultant = consultant;
    this.pipelines = pipelines;
    this.brainOfProject = brainOfProject;
  }

  NextStage run(Plans.Held held, Stage stage) throws InterruptedException {
    Draft draft = drafts.at(held.id(), held.row().getStep());
    if (draft.stage() != stage) {
      return NextStage.now(draft.stage());
    }
    JournalWriter writer = journal.open(held.claim(), held.row().getRound());
    if (questions.collect(writer).isPresent()) {
      return new NextStage(stage, writer.history().openQuestions().getFirst().approvalId(), null);
    }
    var exits = new Exits(held, draft, writer);
    try {
      if (writer.history().call(callOf(draft)) instanceof CallState.Answered answered) {
        return hear(exits, answered.answer());
      }
      return switch (stage) {
        case APPROVAL -> present(exits);
        case RUN ->
            exits.started(pipelines.run(held.id(), requireNonNull(held.row().getPipeline())));
        default -> draft.asking() ? askAboutGoal(exits) : hop(exits);
      };
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.UNAVAILABLE) {
        throw failure;
      }
      return exits.close(Plan.Status.FAILED, failure.getMessage());
    }
  }

  private NextStage hop(Exits exits) throws InterruptedException {
    Draft draft = exits.draft();
    Plans.Goal goal = exits.held().goal();
    exits.stopWaiting();
    drafts.snapshot(exits.held().id(), draft);
    try {
      Brain brain = brainOfProject.apply(goal.project());
      Interview.Model model =
          consultant.open(
              brain.role(goal.role()),
              goal.runtime(),
              exits.held().earlierUsage(),
              exits.journal());
      return switch (Interview.hold(model, goal, draft, Roster.of(brain))) {
        case Interview.Stuck(List<String> faults) -> escalate(exits, String.join(" ", faults));
        case Interview.Accepted(JsonNode answer) -> {
          if (draft.stage() == Stage.BUDGET) {
            consultant.price(answer, draft.blueprint(), brain);
          }
          yield advance(exits, Draft.answered(draft.stage(), answer));
        }
      };
    } catch (MustWait.Paused _) {
      return exits.rest("Agents are paused. `reeve resume` releases them.", WHILE_PAUSED);
    } catch (MustWait.ForPerson wait) {
      return exits.ask(wait.call(), wait.request(), expiry(exits), null);
    } catch (Consultant.Limited limited) {
      long left = Duration.between(Instant.now(), limited.until()).toMillis();
      return exits.rest(
          "No runtime can serve until " + limited.until() + ". " + limited.getMessage(),
          Duration.ofMillis(Math.clamp(left, 200, LONGEST_REST_MILLIS)));
    } catch (Failure failure) {
      return failure.code().equals("budget_exhausted")
          ? exits.close(Plan.Status.FAILED, "More budget for the planning was refused.")
          : escalate(exits, failure.getMessage());
    }
  }

  private NextStage askAboutGoal(Exits exits) {
    return ask(
        exits,
        ApprovalRequest.Kind.QUESTION,
        exits.held().id() + " asks: " + exits.draft().blueprint().question(),
        "The goal is unclear. If you decline, the planner assumes an answer.",
        List.of(),
        null);
  }

  private NextStage escalate(Exits exits, String fault) {
    return ask(
        exits,
        ApprovalRequest.Kind.QUESTION,
        "%s is stuck at the hop %s. %s"
            .formatted(exits.held().id(), Words.of(exits.draft().stage()), fault),
        "Your answer goes to the planner, which tries this hop again. If you decline, it gives up.",
        List.of("Try again"),
        null);
  }

  private NextStage present(Exits exits) {
    Blueprint plan = exits.draft().blueprint();
    Plans.Held held = exits.held();
    return ask(
        exits,
        ApprovalRequest.Kind.SIGN_OFF,
        Picture.of(held.id(), held.goal(), plan),
        "Approving runs this plan. Refusing with a reason sends it back, and with none drops it.",
        List.of(),
        pipelines.write(held.id(), held.goal(), plan));
  }

  private NextStage ask(
      Exits exits,
      ApprovalRequest.Kind kind,
      String subject,
      String why,
      List<String> choices,
      @Nullable String pipeline) {
    var card = new ApprovalRequest(kind, subject, null, List.of(), List.of(), why, choices);
    return exits.ask(callOf(exits.draft()), card, expiry(exits), pipeline);
  }

  private NextStage hear(Exits exits, Event.ApprovalSettled answer) {
    Draft draft = exits.draft();
    boolean yes = answer.status() == Event.ApprovalSettled.Status.APPROVED;
    if (draft.asking()) {
      String reply = requireNonNullElse(answer.reason(), "None. Assume what is most reasonable.");
      return advance(
          exits, Draft.told("Question: " + draft.blueprint().question() + "\nAnswer: " + reply));
    }
    if (yes) {
      return advance(
          exits,
          draft.stage() == Stage.APPROVAL
              ? Draft.answered(Stage.APPROVAL, Json.MAPPER.createObjectNode())
              : Draft.told("On the hop " + Words.of(draft.stage()) + ": " + answer.reason()));
    }
    if (draft.stage() == Stage.APPROVAL && answer.reason() != null) {
      return advance(exits, Draft.sentBack(answer.reason()));
    }
    return exits.close(
        Plan.Status.REJECTED,
        "Its card " + answer.approvalId() + " was " + Words.of(answer.status()) + ".");
  }

  private NextStage advance(Exits exits, Event.PlanAdvanced event) {
    NextStage next = exits.advance(event);
    drafts.snapshot(exits.held().id(), exits.draft().after(event));
    return next;
  }

  private @Nullable Duration expiry(Exits exits) {
    Plans.Goal goal = exits.held().goal();
    try {
      return brainOfProject.apply(goal.project()).role(goal.role()).approvalExpiry();
    } catch (Failure _) {
      // The card may be the one that says the role's file is broken.
      return null;
    }
  }

  /** A plan asks at most one question of its own at each step. */
  private static String callOf(Draft draft) {
    return "step " + draft.step();
  }
}
