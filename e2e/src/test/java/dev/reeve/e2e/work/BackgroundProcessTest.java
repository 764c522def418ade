package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("work")
@ExtendWith(SharedReeve.class)
class BackgroundProcessTest {
  private static final String SERVER =
      """
      node -e 'let page = "first page";
        process.stdin.on("data", text => { page = String(text); console.log("reloaded") });
        require("http").createServer((_, answer) => answer.end(page)).listen(3000, "127.0.0.1")'\
      """;
  private static final String FETCH =
      "printf 'GET / HTTP/1.0\\r\\n\\r\\n' | socat -t 20 - TCP:localhost:3000";

  @Test
  void aDevServerIsFetchedWrittenToAndCancelledByItsOwnTurnAlone(Reeve reeve) {
    var hold = new Hold();
    Script script =
        reeve
            .provider()
            .script(prompt ->
                switch (prompt.step()) {
                  case 0 ->
                      calls(
                          background("echo starting; " + SERVER),
                          shell(FETCH + ",retry=200,interval=0.1"));
                  case 1 ->
                      calls(
                              process(
                                  prompt,
                                  "write",
                                  Map.of("input", "second page", "wait_seconds", 20)),
                              shell(FETCH),
                              process(prompt, "cancel", Map.of()),
                              shell(FETCH))
                          .heldBy(hold);
                  default -> say("Done.");
                });
    Session session = reeve.session(script);
    session.send("Try the server.");
    hold.awaitArrival();

    Script stranger = reeve.provider().script(calls(shell(FETCH)), say("Done."));
    reeve.session(stranger).complete("Fetch.");
    hold.release();
    session.awaitAnswer(1);

    assertThat(stranger.lastPrompt().toolResults().getFirst()).contains("refused");
    assertThat(script.lastPrompt().toolResults())
        .satisfiesExactly(
            started -> assertThat(started).contains("starting", "is running"),
            fetched -> assertThat(fetched).endsWith("first page"),
            written -> assertThat(written).contains("reloaded"),
            fetched -> assertThat(fetched).endsWith("second page"),
            cancelled -> assertThat(cancelled).contains("was cancelled"),
            fetched -> assertThat(fetched).contains("refused"));
  }

  @Test
  void noProcessOutlastsAParkOrTheTurn(Reeve reeve) {
    var beforePark = new Sleeper();
    var afterPark = new Sleeper();
    List<Hold> holds = List.of(new Hold(), new Hold());
    Script script =
        reeve
            .provider()
            .script(prompt ->
                switch (prompt.step()) {
                  case 0 -> calls(background("echo; " + beforePark.command()));
                  case 1 -> calls(background("echo; " + afterPark.command())).heldBy(holds.get(0));
                  case 2 -> calls(process(prompt, "read", Map.of()));
                  default -> say("Done.").heldBy(holds.get(1));
                });
    Session session = reeve.session(script, "profile: manual");
    session.park("Start both.").approve();
    beforePark.awaitRunning();
    holds.get(0).release();

    Card card = session.awaitCard(2);
    assertThat(beforePark.isRunning()).isFalse();
    assertThat(card.show().text("subject")).contains("# Runs in the background");
    card.approve();
    afterPark.awaitRunning();
    holds.get(1).release();
    session.awaitAnswer(1);

    assertThat(afterPark.isRunning()).isFalse();
    Prompt last = script.lastPrompt();
    assertThat(last.userTexts().getLast()).contains("were killed", firstId(last));
    assertThat(last.toolResults().getLast()).contains("was killed when the turn waited");
    assertThat(session.events("agent.told")).hasSize(1);
  }

  @Test
  void rulesJudgeItAsAnyCommandAndAStopKillsIt(Reeve reeve) {
    var hold = new Hold();
    var sleeper = new Sleeper();
    Script script =
        reeve
            .provider()
            .script(
                calls(background("echo allowed"), background("echo; " + sleeper.command())),
                say("Done.").heldBy(hold));
    Session session =
        reeve.session(
            script,
            "profile: manual",
            "rules: [{ tool: shell, command: echo allowed, effect: allow }]");
    Card card = session.park("Start.");
    assertThat(card.show().text("subject")).contains("sleeper");
    card.approve();
    sleeper.awaitRunning();
    hold.awaitArrival();

    session.stop();

    sleeper.awaitGone();
    hold.release();
  }

  private static Call background(String command) {
    return Call.of("shell", Map.of("command", command, "background", true));
  }

  private static Call process(Prompt prompt, String action, Map<String, ?> more) {
    Map<String, Object> arguments = new HashMap<>(more);
    arguments.putAll(Map.of("id", firstId(prompt), "action", action));
    return Call.of("process", arguments);
  }

  private static String firstId(Prompt prompt) {
    return prompt.toolResults().getFirst().replaceFirst("(?s).*\\[Process (\\w+) .*", "$1");
  }
}
