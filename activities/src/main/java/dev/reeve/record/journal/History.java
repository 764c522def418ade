package dev.reeve.record.journal;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.record.action.ActionResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a journal says of the conversation and of one turn. A resumed turn has nothing else to go
 * on.
 */
public final class History {
  private final int turn;
  private final Transcript transcript = new Transcript();
  private final Map<String, CallState> calls = new HashMap<>();
  private final Set<String> unknownOutcomes = new HashSet<>();
  private final Map<String, String> internalAnswers = new HashMap<>();
  private final Map<String, Event.ApprovalRequested> openQuestions = new LinkedHashMap<>();
  private final Object questionLock = new Object();
  private final List<String> requests = new ArrayList<>();
  private final List<String> told = new ArrayList<>();
  private Event.@Nullable TurnStarted start;
  private Event.@Nullable ModelAnswered lastAnswer;
  private Event.@Nullable WorkspaceScanned scan;
  private @Nullable JsonNode outputSchema;
  private RuntimeChain.@Nullable Link runtime;
  private @Nullable RunnerLog runnerLog;
  private boolean spawned;
  private boolean deniedBudget;
  private String restingFor = "";
  private Usage usage = Usage.NONE;
  private volatile long lastSequence;
  private long firstSequenceOfTurn;
  private long lastInput;

  public History(int turn) {
    this.turn = turn;
  }

  public synchronized void accept(long sequence, int eventTurn, Event event) {
    lastSequence = sequence;
    transcript.accept(sequence, event);
    if (event instanceof Event.MessageReceived message) {
      lastInput = message.input();
    }
    if (eventTurn == turn) {
      firstSequenceOfTurn = firstSequenceOfTurn == 0 ? sequence : firstSequenceOfTurn;
      acceptOfTurn(event);
      if (runnerLog != null
          || event instanceof Event.RunnerAsked
          || event instanceof Event.RunnerReplied) {
        runnerLog().accept(sequence, event);
      }
    }
  }

  private void acceptOfTurn(Event event) {
    restingFor = "";
    switch (event) {
      case Event.TurnStarted started -> {
        start = started;
        runtime = RuntimeChain.parse(started.runtime()).first();
      }
      case Event.RuntimeSwitched switched -> runtime = RuntimeChain.parse(switched.to()).first();
      case Event.MessageReceived message -> {
        requests.add(message.text());
        outputSchema = message.outputSchema() == null ? outputSchema : message.outputSchema();
      }
      case Event.AgentTold note -> told.add(note.text());
      case Event.ModelAnswered answer -> {
        usage = usage.plus(answer.usage());
        if (answer.requestDigest() == null) {
          lastAnswer = answer;
        } else {
          internalAnswers.put(answer.requestDigest(), answer.text());
        }
      }
      case Event.ApprovalRequested asked -> {
        calls.put(asked.call(), new CallState.Asked(asked, System.nanoTime()));
        openQuestions.put(asked.call(), asked);
        suspendAsker(asked.call());
      }
      case Event.ApprovalSettled answer -> {
        if (call(answer.call()) instanceof CallState.Asked asked) {
          calls.put(answer.call(), new CallState.Answered(answer, asked.question().digest()));
        }
        openQuestions.remove(answer.call());
        deniedBudget |=
            answer.call().startsWith(CallState.BUDGET)
                && answer.status() == Event.ApprovalSettled.Status.DENIED;
      }
      case Event.ActionStarted started -> {
        calls.put(started.call(), new CallState.Started(started.digest(), false));
        unknownOutcomes.remove(started.digest());
        spawned |= started.tool().equals("spawn_child");
      }
      case Event.ActionDenied denied ->
          calls.put(
              denied.call(),
              new CallState.Finished(ActionResult.denied(denied.verdict()), List.of()));
      case Event.ActionFinished finished -> {
        if (finished.status() == ActionResult.Status.UNKNOWN
            && call(finished.call()) instanceof CallState.Started started) {
          unknownOutcomes.add(started.digest());
        }
        calls.put(
            finished.call(),
            new CallState.Finished(
                new ActionResult(finished.status(), finished.output()), finished.imageIds()));
      }
      case Event.TurnResting resting -> restingFor = resting.reason();
      case Event.WorkspaceScanned scanned -> scan = scanned;
      case Event.ConnectionJudged _,
          Event.ContainerStarted _,
          Event.ContextCompacted _,
          Event.Notice _,
          Event.PlanAdvanced _,
          Event.RunnerAsked _,
          Event.RunnerReplied _,
          Event.RunnerAnswered _,
          Event.TurnEnded _ -> {}
    }
  }

  private void suspendAsker(String question) {
    String asker = question.substring(0, Math.max(0, question.indexOf(CallState.ASKS)));
    if (call(asker) instanceof CallState.Started started) {
      calls.put(asker, new CallState.Started(started.digest(), true));
    }
  }

  public Transcript transcript() {
    return transcript;
  }

  public synchronized RunnerLog runnerLog() {
    if (runnerLog == null) {
      runnerLog = new RunnerLog();
    }
    return runnerLog;
  }

  public long lastSequence() {
    return lastSequence;
  }

  public long firstSequenceOfTurn() {
    return firstSequenceOfTurn;
  }

  /** The place of the last message taken, by this turn or an earlier one. */
  public long lastInput() {
    return lastInput;
  }

  public Optional<Event.TurnStarted> start() {
    return Optional.ofNullable(start);
  }

  /** The runtime that the turn is on, once it has started. */
  public RuntimeChain.Link runtime() {
    return Objects.requireNonNull(runtime);
  }

  /** Whether the turn has done nothing since it last said that it rests for this reason. */
  public synchronized boolean isResting(String reason) {
    return restingFor.equals(reason);
  }

  /** Whether this turn has started a child. */
  public synchronized boolean hasSpawned() {
    return spawned;
  }

  public synchronized boolean wasDeniedBudget() {
    return deniedBudget;
  }

  /** What the user said in this turn. */
  public synchronized List<String> requests() {
    return List.copyOf(requests);
  }

  /** What Reeve told the model in this turn. */
  public synchronized List<String> told() {
    return List.copyOf(told);
  }

  /** That of the turn's last message which has one. */
  public synchronized Optional<JsonNode> outputSchema() {
    return Optional.ofNullable(outputSchema);
  }

  /** The agent's latest answer in this turn. */
  public Optional<Event.ModelAnswered> lastAnswer() {
    return Optional.ofNullable(lastAnswer);
  }

  public synchronized Optional<String> internalAnswer(String requestDigest) {
    return Optional.ofNullable(internalAnswers.get(requestDigest));
  }

  public synchronized Usage usage() {
    return usage;
  }

  /** The turn's questions that have no journaled answer, oldest first. */
  public synchronized List<Event.ApprovalRequested> openQuestions() {
    return List.copyOf(openQuestions.values());
  }

  /** Held while a question is raised or settled, which the threads of running processes do too. */
  public Object questionLock() {
    return questionLock;
  }

  public synchronized CallState call(String call) {
    return calls.getOrDefault(call, new CallState.New());
  }

  /** Whether the last attempt at this action, in this turn, may or may not have taken effect. */
  public boolean outcomeUnknown(String digest) {
    return unknownOutcomes.contains(digest);
  }

  public Optional<Event.WorkspaceScanned> workspaceScan() {
    return Optional.ofNullable(scan);
  }
}
