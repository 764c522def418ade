package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("core")
@ExtendWith(SharedReeve.class)
class SharedCardTest {
  private final String issue = unique("issue");

  @Test
  void fiftySessionsRaiseOneCardAndOneAnswerReleasesThemAll(Reeve reeve) {
    String role = roleFiling(reeve, issue);
    List<Session> sessions = Stream.generate(() -> reeve.session(role)).limit(50).toList();

    List<CompletableFuture<Card>> asked =
        sessions.stream()
            .map(session ->
                CompletableFuture.supplyAsync(
                    () -> session.park("File it."), Thread::startVirtualThread))
            .toList();
    List<Card> cards = asked.stream().map(CompletableFuture::join).distinct().toList();

    assertThat(cards).hasSize(1).isEqualTo(reeve.api().cardsAbout(issue));
    Card card = cards.getFirst();
    assertThat(card.waiters())
        .containsExactlyInAnyOrderElementsOf(sessions.stream().map(Session::owner).toList());
    Card different = reeve.session(roleFiling(reeve, issue + "-other")).park("File it.");
    assertThat(different).isNotEqualTo(card);

    decide(card, "approve", card.show().number("version")).expect(200);

    sessions.forEach(session -> session.awaitAnswer(1));
    assertThat(reeve.tracker().effects(issue)).isEqualTo(50);
    assertThat(different.status()).isEqualTo("pending");
    assertThat(reeve.tracker().effects(issue + "-other")).isZero();
  }

  @Test
  void aCardWithSeveralWaitersNeedsAVersionThatItHasHad(Reeve reeve) {
    List<Session> sessions = Size.copies(2, 20, () -> reeve.session(roleFiling(reeve, issue)));
    sessions.forEach(session -> session.park("File it."));
    Card card = sessions.getFirst().awaitCard(1);

    card.decide(Map.of("decision", "approve")).expectProblem(400, "version_required");
    decide(card, "approve", sessions.size() + 1L).expectProblem(400, "invalid_request");
    decide(card, "deny", sessions.size()).expect(200);

    sessions.forEach(session -> assertThat(session.awaitAnswer(1)).contains("Denied"));
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void oneWhoJoinsAfterTheVersionThatWasSeenGetsANewCard(Reeve reeve) {
    String role = roleFiling(reeve, issue);
    Session early = reeve.session(role);
    Session late = reeve.session(role);
    Card card = early.park("File it.");
    long seen = card.show().number("version");
    assertThat(late.park("File it.")).isEqualTo(card);

    decide(card, "approve", seen).expect(200);

    early.awaitAnswer(1);
    Card next =
        Wait.forValue(
            "a new card",
            () ->
                Optional.of(late.show())
                    .filter(shown -> shown.has("approvalId"))
                    .map(shown -> new Card(reeve.api(), shown.text("approvalId")))
                    .filter(shown -> !shown.equals(card)));
    assertThat(reeve.api().cardsAbout(issue)).containsExactly(card, next);
    assertThat(next.waiters()).containsExactly(late.owner());
    assertThat(reeve.tracker().effects(issue)).isOne();
    next.approve();
    late.awaitAnswer(1);
    assertThat(reeve.tracker().effects(issue)).isEqualTo(2);
  }

  @Test
  void aStoppedWaiterLeavesTheCardToTheOthers(Reeve reeve) {
    String role = roleFiling(reeve, issue);
    Session leaving = reeve.session(role);
    Session staying = reeve.session(role);
    Card card = leaving.park("File it.");
    staying.park("File it.");

    leaving.stop();

    assertThat(card.waiters()).containsExactly(staying.owner());
    card.approve();
    staying.awaitAnswer(1);
    assertThat(reeve.tracker().effects(issue)).isOne();
  }

  @Test
  void theSameCommandInAnotherWorkspaceHasItsOwnCard(Reeve reeve) {
    String role =
        reeve.role("chat", reeve.provider().script(calls(shell("make"))), "profile: manual");
    Path project = reeve.machine().newDirectory();

    Card card = reeve.session(role).in(project).park("Build.");

    assertThat(reeve.session(role).in(project).park("Build.")).isEqualTo(card);
    assertThat(reeve.session(role).park("Build.")).isNotEqualTo(card);
  }

  private static Response decide(Card card, String decision, long version) {
    return card.decide(Map.of("decision", decision, "version", version));
  }

  private static String roleFiling(Reeve reeve, String title) {
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() == 0 ? calls(fileIssue(title)) : say(prompt.toolResults().getLast()));
    return reeve.role("chat", script, "profile: manual");
  }
}
