package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.control.Family.AUTONOMOUS;
import static dev.reeve.e2e.control.Family.WAIT;
import static dev.reeve.e2e.control.Family.awaitChild;
import static dev.reeve.e2e.control.Family.children;
import static dev.reeve.e2e.control.Family.doing;
import static dev.reeve.e2e.control.Family.spawn;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("control")
@ExtendWith(SharedReeve.class)
class ChildrenTest {
  @Test
  void aChildsCardReachesWhoeverFollowsTheParentWhoseUndoCoversItsWork(Reeve reeve)
      throws IOException {
    Path project = reeve.machine().newDirectory();
    String writer = reeve.role("chat", doing(reeve, Call.writeFile("one.txt", "1")), AUTONOMOUS);
    String runner = reeve.role("chat", doing(reeve, shell("echo 2 > two.txt")), AUTONOMOUS);
    String role =
        reeve.role(
            "chat",
            doing(reeve, spawn(writer), spawn(runner), WAIT),
            AUTONOMOUS,
            "network: none",
            "rules: [{ tool: shell, effect: ask }]");
    Session parent = reeve.session(role);

    try (Command run =
        reeve.start(
            "run", "--dir", project.toString(), "--role", role, "--session", parent.id(), "Go.")) {
      run.awaitOutput("Approve\\? ");
      Json waiting =
          Wait.forValue(
              "the parent shows the card",
              () ->
                  Optional.of(parent.show())
                      .filter(shown ->
                          shown.has("approvalId") && shown.text("status").equals("waiting")));
      assertThat(new Card(reeve.api(), waiting.text("approvalId")).waiters())
          .containsExactly(children(parent).getLast().owner());
      run.type("o");
      assertThat(run.finish().expect(0))
          .contains("(" + runner + ") answered")
          .containsPattern("added +one.txt\\s+added +two.txt");
    }

    reeve.api().post(parent.path() + "/undo", "").expect(200);
    assertThat(project).isEmptyDirectory();
  }

  @Test
  void aChildCanDoNoMoreThanItsParentWhateverRoleItNames(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve(".env"), "TOKEN=swordfish\n");
    String issue = unique("issue");
    String host = URI.create(reeve.tracker().url()).getAuthority();
    Script greedy =
        doing(
            reeve,
            Call.writeFile("made", ""),
            Call.fileIssue(issue),
            shell("touch made"),
            shell("cat .env; echo ${KEY:-keyless}"),
            shell(
                "exec 3<>/dev/tcp/" + host.replace(':', '/') + " || echo ${http_proxy:-offline}"));
    String wide =
        reeve.role(
            "chat",
            greedy,
            AUTONOMOUS,
            "network: [unrestricted, \"" + host + "\"]",
            "unmask: [.env]",
            "secrets: { KEY: [\"" + host + "\"] }",
            "rules: [{ tool: '*', effect: allow }]");
    Session parent =
        reeve
            .session(
                doing(reeve, spawn(wide), WAIT),
                AUTONOMOUS,
                "tools: [shell, spawn_child]",
                "network: none",
                "rules: [{ command: 'touch *', effect: deny }]")
            .in(project);
    Path file = reeve.roleFile(parent.role());
    reeve
        .machine()
        .write(file, Unchecked.get(() -> Files.readString(file)).replace("mcp: [tracker]", ""));

    assertThat(parent.complete("Go.")).contains("keyless", "offline").doesNotContain("swordfish");

    assertThat(greedy.lastPrompt().tools())
        .containsExactlyInAnyOrder("shell", "process", "spawn_child", "observe_children");
    assertThat(awaitChild(parent).texts("action.denied", "verdict/source"))
        .containsExactly("envelope", "rule");
    assertThat(reeve.tracker().effects(issue)).isZero();
    assertThat(project.resolve("made")).doesNotExist();

    String fork =
        reeve.api().post(awaitChild(parent).path() + "/fork", "").expect(201).text("session/id");
    new Session(reeve.api(), fork, wide, Optional.empty()).complete("Again.");
    assertThat(greedy.lastPrompt().tools()).doesNotContain("write_file");
  }

  @Test
  void depthAndCountAreBoundedAndAStopReachesEveryDescendant(Reeve reeve) {
    var sleeper = new Sleeper();
    Script last = reeve.provider().script(calls(spawn("default")), calls(shell(sleeper.command())));
    String middle =
        reeve.role(
            "chat", doing(reeve, spawn(reeve.role("chat", last, AUTONOMOUS)), WAIT), AUTONOMOUS);
    Call asker =
        spawn(reeve.role("chat", doing(reeve, Call.of("ask_owner", Map.of("question", "Well?")))));
    Session parent =
        reeve.session(
            doing(reeve, spawn(middle), asker, asker, asker, asker, asker, WAIT), AUTONOMOUS);
    Card card = parent.park("Go.");
    sleeper.awaitRunning();

    assertThat(last.lastPrompt().toolResults().getFirst()).contains("may spawn no children");
    assertThat(parent.texts("action.finished", "output").getLast()).contains("at most 5 children");
    assertThat(card.show().text("kind")).isEqualTo("question");

    parent.stop();

    assertThat(children(parent)).hasSize(5).allSatisfy(child -> child.awaitStopped(1));
    awaitChild(awaitChild(parent)).awaitStopped(1);
    sleeper.awaitGone();
    assertThat(card.status()).isEqualTo("withdrawn");
  }

  @Test
  void aChildSpendsFromItsParentsBudget(Reeve reeve) {
    Script busy = reeve.provider().script(prompt -> calls(shell("echo " + prompt.step())));
    Session parent =
        reeve.session(
            doing(reeve, spawn(reeve.role("chat", busy, AUTONOMOUS)), WAIT),
            AUTONOMOUS,
            "budget: { turn: { calls: 4 } }");

    Card card = parent.park("Go.");

    assertThat(card.show().text("kind")).isEqualTo("budget");
    assertThat(busy.steps()).containsExactly(0, 1, 2);
    parent.stop();
  }

  @Test
  void aChildThatEndsWhileItsParentAnswersIsStillHeard(Reeve reeve) {
    var hold = new Hold();
    var helping = new Hold();
    String quick = reeve.role("chat", reeve.provider().script(say("Forty-two.").heldBy(helping)));
    Script script =
        reeve.provider().script(calls(spawn(quick)), say("Started.").heldBy(hold), say("Heard."));
    Session parent = reeve.session(script, AUTONOMOUS);

    parent.send("Go.");
    hold.awaitArrival();
    helping.release();
    awaitChild(parent).awaitAnswer(1);
    hold.release();

    assertThat(parent.awaitAnswer(1)).isEqualTo("Heard.");
    assertThat(script.lastPrompt().userTexts().getLast()).contains("Forty-two.");
  }

  @Test
  void aTurnThatAnswersEarlyWaitsAndHearsFromItsChildren(Reeve reeve) {
    var hold = new Hold();
    String slow = reeve.role("chat", reeve.provider().script(say("Forty-two.").heldBy(hold)));
    Script script = reeve.provider().script(calls(spawn(slow)), say("Started."), say("Heard."));
    Session parent = reeve.session(script, AUTONOMOUS);
    parent.send("Go.");
    Wait.until("the parent rests", () -> parent.show().has("waitingReason"));

    hold.release();

    assertThat(parent.awaitAnswer(1)).isEqualTo("Heard.");
    assertThat(script.lastPrompt().userTexts().getLast()).contains("Forty-two.");
  }
}
