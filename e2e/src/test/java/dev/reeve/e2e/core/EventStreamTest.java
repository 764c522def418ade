package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.rig.Events;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("core")
@ExtendWith(SharedReeve.class)
class EventStreamTest {
  @Test
  void anAnswerIsStreamedBeforeItIsFinishedAndItsPiecesAreNotStored(Reeve reeve) {
    var hold = new Hold();
    Session session =
        reeve.session(reeve.provider().script(say("First."), say("Left\nright").heldBy(hold)));
    session.complete("Hi.");
    long seen = session.show().number("lastSequence");

    try (Events events =
        reeve.api().follow(session.path() + "/events?afterSequence=" + (seen - 1))) {
      events.await("turn.ended");
      session.send("Again.");
      Events.Event delta =
          events.await("model.delta").stream()
              .filter(event -> event.is("model.delta"))
              .findFirst()
              .orElseThrow();
      hold.release();
      List<Events.Event> all = events.await("model.answered");

      assertThat(delta.data().text("data/text")).isEqualTo("Left\n");
      assertThat(delta.data().text("live")).isEqualTo("true");
      assertThat(delta.data().number("sequence"))
          .isEqualTo(all.get(all.indexOf(delta) - 1).data().number("sequence"));
      assertThat(all).extracting(Events.Event::name).containsOnly("reeve.live");
    }
    assertThat(session.awaitAnswer(2)).isEqualTo("Left\nright");
    assertThat(session.events("model.delta")).isEmpty();
  }

  @Test
  void aReaderResumesAfterAnySequenceWithNothingMissedOrRepeated(Reeve reeve) {
    Session session =
        reeve.session(
            reeve.provider().script(calls(fileIssue(unique("issue"))), say("Done.")),
            "profile: manual");
    session.park("File it.").approve();
    session.awaitAnswer(1);
    List<Json> journal = session.journal();
    String path = session.path() + "/events?afterSequence=";

    assertThat(journal)
        .extracting(event -> event.text("type"))
        .containsExactly(
            "turn.started",
            "message.received",
            "model.answered",
            "approval.requested",
            "approval.settled",
            "action.started",
            "action.finished",
            "model.answered",
            "turn.ended");
    assertThat(reeve.api().list(session.path() + "/journal?limit=2")).isEqualTo(journal);
    for (int seen = 0; seen < journal.size(); seen++) {
      List<Json> rest = journal.subList(seen, journal.size());
      assertStreams(reeve.api().follow(path + seen), rest);
      assertStreams(reeve.api().follow(path + 1, "Last-Event-ID", Integer.toString(seen)), rest);
    }
  }

  private static void assertStreams(Events events, List<Json> expected) {
    try (events) {
      assertThat(events.await("turn.ended"))
          .isEqualTo(
              expected.stream()
                  .map(event -> new Events.Event("reeve.live", event.text("sequence"), event))
                  .toList());
    }
  }
}
