package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("core")
@ExtendWith(SharedReeve.class)
class MessagesTest {
  private static final String KEY_HEADER = "Idempotency-Key";

  @Test
  void aMessageSentDuringAToolCallSteersTheTurn(Reeve reeve) {
    String issue = unique("issue");
    Hold hold = reeve.tracker().hold(issue);
    Script script = reeve.provider().script(calls(fileIssue(issue)), say("Done."));
    Session session = reeve.session(script, "profile: autonomous");
    assertThat(session.send("File it.").text("disposition")).isEqualTo("new_turn");
    hold.awaitArrival();

    Json steer = session.send("Be brief.");
    hold.release();

    assertThat(steer.text("disposition")).isEqualTo("active_steer");
    assertThat(steer.number("turn")).isOne();
    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(script.steps()).containsExactly(0, 1);
    assertThat(script.lastPrompt().userTexts()).containsExactly("File it.", "Be brief.");
  }

  @Test
  void aMessageSentDuringTheFinalAnswerKeepsTheTurnGoing(Reeve reeve) {
    var hold = new Hold();
    Script script = reeve.provider().script(say("Tea.").heldBy(hold), say("Coffee, then."));
    Session session = reeve.session(script);
    session.send("What shall we drink?");
    hold.awaitArrival();

    session.send("Not tea.");
    hold.release();

    assertThat(session.awaitAnswer(1)).isEqualTo("Coffee, then.");
    assertThat(script.lastPrompt().userTexts()).containsExactly("What shall we drink?", "Not tea.");
  }

  @Test
  void messagesSentWhileParkedGetTurnsOfTheirOwnInOrder(Reeve reeve) {
    Call call = fileIssue(unique("issue"));
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() == 0 ? calls(call) : say("Re: " + prompt.userTexts().getLast()));
    Session session = reeve.session(script, "profile: manual");
    Card card = session.park("1");
    List<String> later =
        IntStream.rangeClosed(2, Size.of(4, 60)).mapToObj(Integer::toString).toList();

    for (String text : later) {
      assertThat(session.send(text).text("disposition")).isEqualTo("next_turn_buffer");
    }
    assertThat(session.show().text("status")).isEqualTo("waiting");
    card.approve();

    session.awaitAnswer(later.size() + 1);
    assertThat(session.texts("turn.ended", "text"))
        .isEqualTo(
            Stream.concat(Stream.of("1"), later.stream()).map(text -> "Re: " + text).toList());
  }

  @Test
  void retriesWithOneIdempotencyKeyAddNothing(Reeve reeve) {
    Script script = reeve.provider().script(say("Once."));
    Session session = reeve.session(script);

    List<String> ids =
        Size.copies(
                8,
                50,
                () ->
                    CompletableFuture.supplyAsync(
                        () -> session.send("Hi.", KEY_HEADER, "k"), Thread::startVirtualThread))
            .stream()
            .map(sent -> sent.join().text("messageId"))
            .distinct()
            .toList();
    session.awaitAnswer(1);
    Json late = session.ask("Hi.", KEY_HEADER, "k");

    assertThat(ids).containsExactly(late.text("messageId"));
    assertThat(late.text("text")).isEqualTo("Once.");
    session.post("Another text.", KEY_HEADER, "k").expectProblem(409, "idempotency_key_reused");
    assertThat(session.texts("message.received", "text")).containsExactly("Hi.");
    assertThat(script.steps()).containsExactly(0);
  }
}
