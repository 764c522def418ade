package dev.reeve.resource.model;

import dev.reeve.base.blob.Digests;
import dev.reeve.record.budget.Budget;
import dev.reeve.record.budget.Budgets;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Event.ModelAnswered.Purpose;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Message;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one path to a model, for one turn: it reserves budget, calls, retries, journals and meters.
 */
public final class ModelCalls {
  private static final int ATTEMPTS = 6;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(2);

  private final Budgets budgets;
  private final JournalWriter journal;
  private final String role;
  private final Budget budget;

  public ModelCalls(Budgets budgets, JournalWriter journal, String role, Budget budget) {
    this.budgets = budgets;
    this.journal = journal;
    this.role = role;
    this.budget = budget;
  }

  /** Streams the agent's next answer, which then stands in the journal's transcript. */
  public void answer(Model model, ModelRequest request) throws ModelFailure, InterruptedException {
    var _ = call(Purpose.AGENT, model, request, journal::stream, null);
  }

  /** Asks a question of Reeve's own. One that this turn has had answered is not paid for again. */
  public String ask(Purpose purpose, Model model, String instructions, String question)
      throws ModelFailure, InterruptedException {
    String digest = Digests.of(Digests.of(instructions) + question);
    Optional<String> known = journal.history().internalAnswer(digest);
    if (known.isPresent()) {
      return known.get();
    }
    var request = new ModelRequest(instructions, List.of(new Message.User(question)), List.of());
    return call(purpose, model, request, _ -> {}, digest).text();
  }

  private Message.Assistant call(
      Purpose purpose,
      Model model,
      ModelRequest request,
      Consumer<String> deltas,
      @Nullable String digest)
      throws ModelFailure, InterruptedException {
    journal.checkClaim();
    budgets.reserve(role, budget, journal.history().usage());
    ModelAnswer answer = withRetries(model, request, deltas);
    Message.Assistant message = answer.message();
    journal.append(
        new Event.ModelAnswered(
            purpose,
            model.runtime().toString(),
            message.text(),
            message.toolCalls(),
            message.providerState(),
            answer.usage(),
            answer.truncated(),
            digest));
    budgets.charge(role, answer.usage());
    return message;
  }

  private ModelAnswer withRetries(Model model, ModelRequest request, Consumer<String> deltas)
      throws ModelFailure, InterruptedException {
    for (int attempt = 1; ; attempt++) {
      try {
        return model.call(request, deltas);
      } catch (ModelFailure failure) {
        Duration pause = failure.retryAfter().orElse(backOff(attempt));
        if (failure.kind() != ModelFailure.Kind.TRANSIENT
            || attempt == ATTEMPTS
            || pause.compareTo(LONGEST_PAUSE) > 0) {
          throw failure;
        }
        journal.append(
            new Event.Notice(
                "%s Trying again in %d s."
                    .formatted(failure.getMessage(), pause.plusMillis(999).toSeconds())));
        Thread.sleep(pause);
        journal.checkClaim();
      }
    }
  }

  /** Jittered, so that sessions which failed together do not return together. */
  private static Duration backOff(int attempt) {
    long millis = FIRST_PAUSE.toMillis() << (attempt - 1);
    return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis * 3 / 4, millis));
  }
}
