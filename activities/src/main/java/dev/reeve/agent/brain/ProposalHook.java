package dev.reeve.agent.brain;

import com.google.common.base.Ascii;
import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.BuiltIn;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.agent.tool.Toolbox;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.govern.gate.Ruling;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Transcript;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.brain.Rung;
import dev.reeve.resource.revision.Proposals;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Ends each turn of a role on the rung {@code propose} by proposing what it changed. */
public final class ProposalHook implements TurnHook {
  private static final String TOOL = "propose_brain_change";
  private static final int LONGEST_TITLE = 72;
  private static final int LONGEST_BODY = 60_000;
  private static final int MOST_NAMED = 20;

  private final Proposals proposals;
  private final ToolCalls toolCalls;

  public ProposalHook(Proposals proposals, ToolCalls toolCalls) {
    this.proposals = proposals;
    this.toolCalls = toolCalls;
  }

  @Override
  public Outcome completing(Turn turn, Outcome.Completed answer) throws InterruptedException {
    if (turn.role().rung() != Rung.PROPOSE) {
      return answer;
    }
    String session = SessionId.ofOwner(turn.journal().owner()).orElseThrow().value();
    String task = String.join("\n", turn.journal().history().requests()).strip();
    String title =
        Ascii.truncate(task.lines().findFirst().orElse("Change the brain"), LONGEST_TITLE, "…");
    Proposals.Draft draft =
        proposals.draft(turn.role().brain(), turn.workplace().projectName(), session, title);
    String commit = draft.commit();
    if (commit == null) {
      return draft.leftOut().isEmpty() ? answer : adding(answer, "Nothing was proposed.", draft);
    }
    String id = "proposal %.12s of turn %d".formatted(commit, turn.journal().turn());
    if (!(turn.journal().history().call(id) instanceof CallState.Finished)) {
      turn.steering().checkpoint();
      var tool =
          new Propose(draft, commit, title, Ascii.truncate(answer.text(), LONGEST_BODY, "…"));
      var call = new Transcript.OpenCall(id, new ToolCall(id, TOOL, "{}"));
      Optional<Ruling.Parked> parked =
          toolCalls.run(turn.caller(), Toolbox.of(tool), turn.tools(), call);
      if (parked.isPresent()) {
        return new Outcome.Parked(parked.get());
      }
    }
    ActionResult result = ((CallState.Finished) turn.journal().history().call(id)).result();
    if (result.status() == ActionResult.Status.OK) {
      return adding(answer, result.output(), draft);
    }
    if (ActionResult.isDenial(result.output())) {
      proposals.abandon(turn.role().brain());
    }
    return adding(
        answer,
        "The changes went no further than the brain's branch %s. %s"
            .formatted(draft.branch(), result.output()),
        draft);
  }

  private static Outcome adding(Outcome.Completed answer, String note, Proposals.Draft draft) {
    String leftOut =
        draft.leftOut().stream()
            .limit(MOST_NAMED)
            .map(file -> "\nLeft out: %s (%s).".formatted(file.path(), file.reason()))
            .collect(Collectors.joining());
    return new Outcome.Completed(answer.text() + "\n\n" + note + leftOut, answer.output());
  }

  /** No model is offered it. It is a tool so that the gate judges and journals it. */
  private final class Propose extends BuiltIn {
    private final Proposals.Draft draft;
    private final String commit;
    private final String title;
    private final String body;

    Propose(Proposals.Draft draft, String commit, String title, String body) {
      super(TOOL, "Propose the changes to the brain.", "{\"type\": \"object\"}");
      this.draft = draft;
      this.commit = commit;
      this.title = title;
      this.body = body;
    }

    @Override
    public Invocation describe(JsonNode arguments, ToolContext context)
        throws InterruptedException {
      Action.Proposal action = proposals.describe(TOOL, draft, commit);
      return invocation(action, _ -> ActionResult.ok(proposals.publish(action, title, body)));
    }
  }
}
