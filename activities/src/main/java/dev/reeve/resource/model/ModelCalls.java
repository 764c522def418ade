package dev.reeve.resource.model;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.budget.Allowance;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Event.ModelAnswered.Purpose;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.journal.Witness;
import dev.reeve.resource.breaker.Breaker;
import dev.reeve.resource.breaker.Breakers;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one path to a model, for one turn: it asks the breaker, reserves budget, calls, retries,
 * journals and meters. Any call may throw {@link dev.reeve.record.budget.MustWait}, and then has
 * sent nothing.
 */
public final class ModelCalls {
  /** Sends one request that may be billed. */
  @FunctionalInterface
  public interface Attempt {
    ModelAnswer send(Consumer<String> textDeltas) throws ModelFailure, InterruptedException;
  }

  private final Allowance allowance;
  private final Pause pause;
  private final Breakers breakers;
  private final JournalWriter journal;
  private final Gallery gallery;

  /** A command's connections are judged side by side, and must not all spend unseen by the rest. */
  private final Map<Purpose, Semaphore> asking = new ConcurrentHashMap<>();

  public ModelCalls(
      Allowance allowance,
      Pause pause,
      Breakers breakers,
      Artifacts artifacts,
      JournalWriter journal) {
    this.allowance = allowance;
    this.pause = pause;
    this.breakers = breakers;
    this.journal = journal;
    gallery = new Gallery(artifacts::picture, text -> journal.append(new Event.Notice(text)));
  }

  /** Streams the agent's next answer, which then stands in the journal's transcript. */
  public void answer(Model model, ModelRequest request) throws ModelFailure, InterruptedException {
    var _ =
        call(
            Purpose.AGENT,
            model.runtime(),
            deltas -> gallery.call(request, shown -> model.call(shown, deltas)),
            null);
  }

  /** Journals the answer to a custom runner's own messages, which is no part of the transcript. */
  public void answerApart(Model model, ModelRequest request)
      throws ModelFailure, InterruptedException {
    var _ = relay(Purpose.RUNNER, model.runtime(), deltas -> model.call(request, deltas));
  }

  /** Asks a question of Reeve's own. One that this turn has had answered is not paid for again. */
  public String ask(Purpose purpose, Model model, String instructions, String question)
      throws ModelFailure, InterruptedException {
    String digest = Digests.of(Digests.of(instructions) + question);
    Semaphore oneAtATime = asking.computeIfAbsent(purpose, _ -> new Semaphore(1, true));
    oneAtATime.acquire();
    try {
      Optional<String> known = journal.history().internalAnswer(digest);
      if (known.isPresent()) {
        return known.get();
      }
      var request = new ModelRequest(instructions, List.of(new Message.User(question)), List.of());
      return call(purpose, model.runtime(), deltas -> model.call(request, deltas), digest)
          .message()
          .text();
    } finally {
      oneAtATime.release();
    }
  }

  /** Makes a call whose request a vendor's CLI wrote. */
  public ModelAnswer relay(Purpose purpose, RuntimeChain.Link runtime, Attempt request)
      throws ModelFailure, InterruptedException {
    return call(purpose, runtime, request, purpose == Purpose.AGENT ? null : Ids.next("call"));
  }

  private ModelAnswer call(
      Purpose purpose, RuntimeChain.Link runtime, Attempt request, @Nullable String digest)
      throws ModelFailure, InterruptedException {
    journal.checkClaim();
    pause.check();
    Consumer<String> deltas = purpose == Purpose.AGENT ? journal::stream : _ -> {};
    Breaker breaker = breakers.of(runtime);
    ModelAnswer answer;
    Witness.ModelCall seen;
    try (Breaker.Pass pass = Attempts.admitted(breaker)) {
      allowance.reserve();
      seen = journal.witness().calling(purpose, runtime);
      try {
        answer = new Attempts(breaker, journal, () -> send(runtime, request, deltas)).make(pass);
      } catch (ModelFailure | InterruptedException | RuntimeException e) {
        seen.failed(e instanceof ModelFailure failure ? Words.of(failure.kind()) : "aborted");
        allowance.giveBack();
        throw e;
      }
    }
    Message.Assistant message = answer.message();
    Usage usage = allowance.timed(answer.usage());
    var answered =
        new Event.ModelAnswered(
            purpose,
            runtime.toString(),
            message.text(),
            message.toolCalls(),
            message.providerState(),
            usage,
            answer.truncated(),
            digest,
            answer.served());
    seen.answered(answered);
    journal.append(answered);
    allowance.charge(runtime.toString(), usage);
    return answer;
  }

  /** A provider bills for an answer that broke off. */
  private ModelAnswer send(RuntimeChain.Link runtime, Attempt request, Consumer<String> deltas)
      throws ModelFailure, InterruptedException {
    try {
      return request.send(deltas);
    } catch (ModelFailure failure) {
      if (failure.spent().tokens() > 0) {
        allowance.charge(runtime.toString(), failure.spent());
      }
      throw failure;
    }
  }
}
