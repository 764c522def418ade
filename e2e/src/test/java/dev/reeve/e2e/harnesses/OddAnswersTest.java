package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a CLI's turn makes of a provider that falters. */
@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class OddAnswersTest {
  private static final String AUTONOMOUS = "profile: autonomous";

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL_CLIS)
  void anAnswerThatBreaksOffIsAskedForAgainAndNothingOfItIsKept(Agent agent, Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    var broken = brokenOff(calls(agent.shell("echo half >> log")).saying("Half a thought."));
    Script script =
        reeve
            .provider()
            .inOrder(calls(agent.shell("echo whole >> log")), broken, broken, say("Done."));
    Session session = agent.session(reeve, script, AUTONOMOUS).in(project);

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    assertThat(project.resolve("log")).hasContent("whole");
    assertThat(script.steps()).containsExactly(0, 1, 1, 1);
    assertThat(session.texts("notice", "text"))
        .hasSize(2)
        .allMatch(it -> it.contains("Trying again"));
  }

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL_CLIS)
  void aCallCannotRunUnderTheIdOfAnother(Agent agent, Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Reply twins = withOneId(calls(agent.shell("sleep 0.5"), agent.shell("touch denied")));
    String rule = "rules: [{ tool: shell, command: touch denied, effect: deny }]";
    Session session =
        agent
            .session(reeve, reeve.provider().inOrder(twins, say("Done.")), AUTONOMOUS, rule)
            .in(project);

    session.ask("Go.");

    assertThat(project.resolve("denied")).doesNotExist();
    assertThat(session.events("action.started")).isEmpty();
    assertThat(session.texts("action.finished", "output"))
        .hasSize(2)
        .allMatch(it -> it.contains("one at a time"));
  }

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL_CLIS)
  @Tag("full")
  void aCallThatTheOutputLimitCutsShortIsNotRunAndTheTurnGoesOn(Agent agent, Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Call whole = agent.shell("echo half >> log");
    var half = new Call(whole.tool(), whole.arguments().substring(0, 20));
    Script script = reeve.provider().inOrder(atLimit(calls(half)), say("Done."));
    Session session = agent.session(reeve, script, AUTONOMOUS).in(project);

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    assertThat(project.resolve("log")).doesNotExist();
    assertThat(script.prompts()).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL_CLIS)
  void wordsThatTheOutputLimitCutsShortAreTheAnswer(Agent agent, Reeve reeve) {
    Script script = reeve.provider().inOrder(atLimit(say("Half a")), say("Again."));
    Session session = agent.session(reeve, script);

    assertThat(session.complete("Go.")).startsWith("Half a").contains("Cut off");

    assertThat(session.complete("Go on.")).isEqualTo("Again.");
    assertThat(script.lastPrompt().text()).contains("Half a", "Go on.").doesNotContain("Handoff");
  }

  /** The relay has only signs of life for a CLI until the answer is whole, every ten seconds. */
  @Test
  @Tag("full")
  void aSlowAnswerIsWaitedFor(Reeve reeve) throws InterruptedException {
    var hold = new Hold();
    List<Session> sessions = new ArrayList<>();
    for (String runtime :
        List.of(
            "claude:claude",
            "codex:responses",
            "opencode:claude",
            "opencode:responses",
            "opencode:chat")) {
      Script script = reeve.provider().script(say("At last.").heldBy(hold));
      sessions.add(Agent.sessionOn(runtime + "/" + script.name(), reeve));
      sessions.getLast().send("Go.");
      until("the model is asked", () -> !script.prompts().isEmpty());
    }

    Thread.sleep(Duration.ofSeconds(11));
    hold.release();

    for (Session session : sessions) {
      assertThat(session.awaitAnswer(1)).isEqualTo("At last.");
      assertThat(session.events("notice")).isEmpty();
      assertThat(session.events("model.answered")).hasSize(1);
    }
  }

  /** The stream ends just before it says why the answer does. */
  private static Reply brokenOff(Reply.Answer answer) {
    String ending = "(?m)^(event: (message_delta|response.completed)|data: .*finish_reason)";
    return new Reply.Altered(answer, events -> events.split(ending, 2)[0]);
  }

  private static Reply withOneId(Reply.Answer answer) {
    return new Reply.Altered(
        answer, events -> events.replaceAll("(id\":\")(toolu|call)[^\"]+", "$1same"));
  }

  private static Reply atLimit(Reply.Answer answer) {
    return new Reply.Altered(
        answer,
        events ->
            events
                .replaceAll("(stop_reason\":\")\\w+", "$1max_tokens")
                .replaceAll("(finish_reason\":\")\\w+", "$1length")
                .replace("response.completed", "response.incomplete")
                .replace("\"completed\"", "\"incomplete\""));
  }
}
