package dev.reeve.record.budget;

import static dev.reeve.record.Stores.RECORDS;
import static dev.reeve.record.budget.Budget.UNLIMITED;
import static dev.reeve.record.budget.Limits.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.record.Stores;
import dev.reeve.record.journal.Event.ModelAnswered.Purpose;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.Usage;
import dev.reeve.resource.model.Model;
import dev.reeve.resource.model.ModelAnswer;
import dev.reeve.resource.model.ModelCalls;
import dev.reeve.resource.model.ModelFailure;
import dev.reeve.resource.model.ModelRequest;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/**
 * One turn makes calls side by side when a command opens connections that the policy must judge.
 */
class CallsSideBySideTest {
  private static final Limits TWO_CALLS = new Limits(2, UNLIMITED, UNLIMITED, UNLIMITED);
  private static final ModelAnswer ANSWER =
      new ModelAnswer(
          new Message.Assistant("Yes.", List.of(), null), new Usage(1, 90, 10, 0, 0, 0, 0), false);

  private final SlowModel model = new SlowModel();

  @Test
  void aBurstOfQuestionsExceedsTokensByOneCallAtMost() throws InterruptedException {
    burst(new Limits(UNLIMITED, 250, UNLIMITED, UNLIMITED), n -> "Host " + n + "?");

    assertThat(model.calls).hasValue(3);
  }

  @Test
  void aBurstOfOneQuestionIsPaidForOnce() throws InterruptedException {
    assertThat(burst(NONE, _ -> "This host?")).containsOnly("Yes.");
    assertThat(model.calls).hasValue(1);
  }

  @Test
  void aCallCountsWhileItIsUnderWayAndNotOnceItHasFailed() throws Exception {
    ModelCalls calls = open(TWO_CALLS);
    calls.ask(Purpose.POLICY, model, "", "First?");
    ModelCalls.Attempt failing =
        _ -> {
          assertThatThrownBy(() -> calls.ask(Purpose.POLICY, model, "", "Meanwhile?"))
              .isInstanceOf(MustWait.ForPerson.class);
          throw new ModelFailure(ModelFailure.Kind.CONTEXT_OVERFLOW, "Too long.", null);
        };

    assertThatThrownBy(() -> calls.relay(Purpose.AGENT, model.runtime(), failing))
        .hasMessageContaining("Too long.");

    assertThat(calls.ask(Purpose.POLICY, model, "", "Second?")).isEqualTo("Yes.");
  }

  private List<String> burst(Limits ofTurn, IntFunction<String> question)
      throws InterruptedException {
    ModelCalls calls = open(ofTurn);
    return Stores.atOnce(
        20,
        n ->
            () -> {
              try {
                return calls.ask(Purpose.POLICY, model, "", question.apply(n));
              } catch (MustWait _) {
                return "Refused.";
              }
            });
  }

  private static ModelCalls open(Limits ofTurn) {
    String owner = Stores.freshName();
    JournalWriter journal = Stores.claim(owner);
    var payer = new Spender.Payer(owner, new Budget(ofTurn, NONE, NONE, NONE));
    return new ModelCalls(
        RECORDS.budgets().open(new Spender(owner, Usage.NONE, false, List.of(payer)), journal),
        RECORDS.pause(),
        RECORDS.breakers(),
        RECORDS.artifacts(),
        journal);
  }

  private static final class SlowModel implements Model {
    final AtomicInteger calls = new AtomicInteger();

    @Override
    public RuntimeChain.Link runtime() {
      return RuntimeChain.parse("native:test/slow").first();
    }

    @Override
    public int inputTokenLimit() {
      return 1_000;
    }

    @Override
    public ModelAnswer call(ModelRequest request, Consumer<String> textDeltas)
        throws InterruptedException {
      calls.incrementAndGet();
      Thread.sleep(50);
      return ANSWER;
    }
  }
}
