package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("control")
@ExtendWith(SharedReeve.class)
class QuestionsTest {
  private static Script asking(Reeve reeve, String tool, Map<String, ?> arguments) {
    return reeve
        .provider()
        .script(prompt ->
            prompt.step() % 2 == 0
                ? Reply.calls(Call.of(tool, arguments))
                : Reply.say(prompt.toolResults().getLast()));
  }

  @Test
  void eachAskerGetsItsOwnAnswerOverRestByCommandOrInline(Reeve reeve) throws IOException {
    Script script =
        asking(
            reeve,
            "ask_owner",
            Map.of("question", "Which database?", "choices", List.of("staging", "live")));
    String role =
        reeve.role("chat", script, "profile: manual", "rules: [{ tool: \"*\", effect: ask }]");
    Session first = reeve.session(role);
    Session second = reeve.session(role);
    Card card = first.park("go");
    Card other = second.park("go");

    assertThat(other.id()).isNotEqualTo(card.id());
    assertThat(card.show().text("kind")).isEqualTo("question");
    card.decide(Map.of("decision", "approve")).expectProblem(400, "answer_required");
    card.decide(Map.of("decision", "approve", "reason", "neither", "scope", "always")).expect(200);
    card.decide(Map.of("decision", "approve", "reason", "live"))
        .expectProblem(409, "approval_settled");
    assertThat(first.awaitAnswer(1)).isEqualTo("The owner answered: neither");

    assertThat(reeve.run("approvals", "answer", other.id(), "2").expect(0))
        .contains("Answer: live");
    assertThat(second.awaitAnswer(1)).isEqualTo("The owner answered: live");

    try (Command run = reeve.start("run", "--session", first.id(), "again")) {
      run.awaitOutput("1: staging");
      run.type("no, the one in Oslo");
      assertThat(run.finish().expect(0)).contains("The owner answered: no, the one in Oslo");
    }
  }

  @Test
  void aSignOffIsSharedBySubjectAndScenarioAndNeverStands(Reeve reeve) {
    String subject = unique("release");
    Session first =
        reeve.session(
            asking(
                reeve,
                "request_sign_off",
                Map.of("subject", subject, "scenario", "nightly", "reason", "green")));
    Session second =
        reeve.session(
            asking(
                reeve,
                "request_sign_off",
                Map.of("subject", subject, "scenario", "nightly", "reason", "late")));
    Session apart = reeve.session(asking(reeve, "request_sign_off", Map.of("subject", subject)));
    Card card = first.park("go");

    assertThat(second.park("go").id()).isEqualTo(card.id());
    assertThat(card.show().text("scenario")).isEqualTo("nightly");
    apart.park("go").decide(Map.of("decision", "deny", "reason", "not today")).expect(200);
    assertThat(apart.awaitAnswer(1)).isEqualTo("The sign-off was refused: not today");

    card.decide(Map.of("decision", "approve", "scope", "always", "version", 2)).expect(200);
    assertThat(List.of(first.awaitAnswer(1), second.awaitAnswer(1)))
        .containsOnly("Signed off by operator.");

    Card again = first.park("once more");
    first.stop();
    assertThat(again.status()).isEqualTo("withdrawn");
    assertThat(first.texts("action.finished", "output").getLast()).startsWith("Not run");
  }
}
