package dev.reeve.agent.context;

import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.text.Excerpt;
import dev.reeve.record.Stores;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.budget.Budget;
import dev.reeve.record.budget.Spender;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Transcript;
import dev.reeve.record.journal.Usage;
import dev.reeve.resource.model.Model;
import dev.reeve.resource.model.ModelAnswer;
import dev.reeve.resource.model.ModelCalls;
import dev.reeve.resource.model.ModelRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class CompactionTest {
  private static final int WINDOW = 2_000;
  private static final Usage ONE_CALL = new Usage(1, 1, 1, 0, 0, 0, 0);

  @Property(tries = 25, seed = "3")
  void aConversationOfAnySizeStaysWellFormedWithinTheWindowAndReplaysTheSame(
      @ForAll @Size(min = 1, max = 12) List<@IntRange(max = 16_000) Integer> outputSizes)
      throws Exception {
    String owner = Stores.freshName();
    JournalWriter journal = Stores.claim(owner);
    Transcript transcript = journal.history().transcript();
    var model = new Summariser();
    var compaction =
        new Compaction(
            journal,
            new ModelCalls(
                RECORDS
                    .budgets()
                    .open(
                        new Spender(
                            owner,
                            Usage.NONE,
                            false,
                            List.of(new Spender.Payer(owner, Budget.DEFAULT))),
                        journal),
                RECORDS.pause(),
                RECORDS.breakers(),
                RECORDS.artifacts(),
                journal),
            model);
    journal.append(new Event.TurnStarted("role", "digest", "native:test/model"));
    journal.append(new Event.MessageReceived("message", 1, "the task itself"));

    for (int size : outputSizes) {
      var calls =
          IntStream.rangeClosed(0, size % 3)
              .mapToObj(n -> new ToolCall("call" + n, "shell", "{}"))
              .toList();
      journal.append(
          new Event.ModelAnswered(
              Event.ModelAnswered.Purpose.AGENT, "model", "", calls, null, ONE_CALL, false, null));
      transcript
          .openCalls()
          .forEach(call ->
              journal.append(
                  Event.ActionFinished.of(call.id(), ActionResult.ok("x".repeat(size)))));
      if (transcript.estimateTokens(0) > WINDOW) {
        assertThat(compaction.shrink(WINDOW)).isTrue();
        assertThat(transcript.estimateTokens(0)).isLessThan(WINDOW * 85 / 100);
      }
      assertWellFormed(transcript.messages());
      assertThat(((Message.User) transcript.messages().getFirst()).text())
          .contains("the task itself");
    }

    journal.commit();
    var replayed = Stores.claim(owner).history();
    assertThat(replayed.transcript().messages()).isEqualTo(transcript.messages());
    assertThat(replayed.usage()).isEqualTo(journal.history().usage());
    assertThat(model.requestTokens).allSatisfy(tokens -> assertThat(tokens).isLessThan(WINDOW));
  }

  @Property(tries = 200, seed = "5")
  void anExcerptNeverSplitsACharacter(
      @ForAll @Size(max = 30) List<Boolean> wide, @ForAll @IntRange(max = 40) int length) {
    var text = new StringBuilder();
    wide.forEach(emoji -> text.append(emoji ? "🙂" : "a"));

    String excerpt = Excerpt.of(text.toString(), length, "");

    assertThat(excerpt.codePoints())
        .noneMatch(point -> Character.getType(point) == Character.SURROGATE);
    assertThat(excerpt.replace("\n[]\n", "")).hasSizeLessThanOrEqualTo(length);
  }

  private static void assertWellFormed(List<Message> messages) {
    List<ToolCall> unanswered = new ArrayList<>();
    for (Message message : messages) {
      if (message instanceof Message.ToolOutput output) {
        assertThat(unanswered.remove(output.call())).isTrue();
      } else {
        assertThat(unanswered).isEmpty();
        unanswered.addAll(
            message instanceof Message.Assistant answer ? answer.toolCalls() : List.of());
      }
    }
    assertThat(unanswered).isEmpty();
  }

  /** Writes far more than it is asked to. */
  private static final class Summariser implements Model {
    final List<Long> requestTokens = new ArrayList<>();

    @Override
    public RuntimeChain.Link runtime() {
      return new RuntimeChain.Link("native", "test", "model");
    }

    @Override
    public int inputTokenLimit() {
      return WINDOW;
    }

    @Override
    public ModelAnswer call(ModelRequest request, Consumer<String> textDeltas) {
      requestTokens.add(
          Transcript.tokensIn(
              request.system().length() + Transcript.length(request.messages().getFirst())));
      return new ModelAnswer(
          new Message.Assistant("summary ".repeat(1_000), List.of(), null), ONE_CALL, false);
    }
  }
}
