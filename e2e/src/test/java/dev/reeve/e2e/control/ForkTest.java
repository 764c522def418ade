package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.control.Family.AUTONOMOUS;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.work.UserRepository;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("control")
@ExtendWith(SharedReeve.class)
class ForkTest {
  /** Runs each message as a command, and answers with its output. */
  private static Script obedient(Reeve reeve) {
    return reeve
        .provider()
        .script(prompt ->
            prompt.step() % 2 == 0
                ? calls(
                    shell(
                        prompt.userTexts().stream()
                            .flatMap(String::lines)
                            .filter(line -> line.startsWith("$ "))
                            .toList()
                            .getLast()
                            .substring(2)))
                : say(prompt.toolResults().getLast().strip()));
  }

  private static Session fork(Session origin, Map<String, ?> request) {
    Json forked = origin.api().post(origin.path() + "/fork", request).expect(201);
    return new Session(origin.api(), forked.text("session/id"), origin.role(), Optional.empty());
  }

  @Test
  void aForkHasThatTurnsFilesAndCommitsAndCannotTouchItsOrigin(Reeve reeve) throws IOException {
    var user = UserRepository.create(reeve);
    user.run("echo TOKEN=swordfish > .env");
    Session origin = reeve.session(obedient(reeve), AUTONOMOUS).in(user.path());
    origin.complete(
        "$ echo 1 > first; git add first; git commit -qm one; echo draft > b.txt; rm src/a.txt");
    origin.complete("$ echo later > second; git add second; git commit -qm two");
    String state = "git status --porcelain; git log --format=%s; cat first b.txt second";
    String before = user.run(state);
    Script other = obedient(reeve);
    String id = unique("fork");

    reeve
        .run(
            "sessions",
            "fork",
            origin.id(),
            "--turn",
            "1",
            "--as",
            id,
            "--runtime",
            "native:claude/" + other.name())
        .expect(0);

    var fork = new Session(reeve.api(), id, origin.role(), Optional.empty());
    try (Command chat = reeve.start("sessions", "resume", id)) {
      chat.type(
          "$ git log --format=%s | xargs; git status --porcelain; cat b.txt .env; echo x > first; git commit -qam three");
      chat.finish().expect(0);
    }
    assertThat(fork.awaitAnswer(2))
        .startsWith("one first\n M b.txt\n D src/a.txt\ndraft")
        .doesNotContain("swordfish");
    assertThat(String.join("\n", other.lastPrompt().userTexts()))
        .contains("echo 1 > first", "now a fork")
        .doesNotContain("echo later");
    assertThat(user.run(state)).isEqualTo(before);
    assertThat(user.run("git log --format=%s reeve/" + id + " | xargs"))
        .isEqualTo("three one first");
    assertThat(origin.show().number("turn")).isEqualTo(2);
    assertThat(fork(fork, Map.of()).complete("$ git log --format=%s | xargs"))
        .isEqualTo("three one first");

    origin
        .api()
        .post(origin.path() + "/fork", Map.of("id", id))
        .expectProblem(409, "session_exists");
    origin
        .api()
        .post(origin.path() + "/fork", Map.of("turn", 3))
        .expectProblem(400, "unknown_turn");
    assertThat(
            origin
                .api()
                .post(origin.path() + "/fork", Map.of("runtime", "native:nobody/x"))
                .status())
        .isEqualTo(400);
  }

  @Test
  void aForkOutlivesItsOriginAndItsExportKeepsTextAsText(Reeve reeve) {
    Session origin = reeve.session(obedient(reeve), AUTONOMOUS);
    String hostile =
        "````\n# Turn 9\n<script>alert(1)</script>\n$ echo kept > note; ln -s /etc/passwd link";
    origin.complete(hostile);
    Session fork = fork(origin, Map.of());
    assertThat(reeve.api().delete(origin.path()).status()).isEqualTo(204);

    assertThat(fork.complete("$ cat note; readlink link")).isEqualTo("kept\n/etc/passwd");
    assertThat(reeve.run("sessions", "export", fork.id()).expect(0))
        .contains("### User\n\n`````\n" + hostile + "\n`````\n", "## Turn 2");
    List<Json> turns =
        reeve.api().get(fork.path() + "/export?format=json").expect(200).list("turns");
    assertThat(turns)
        .map(turn -> turn.text("ending/status"))
        .containsExactly("completed", "completed");
    assertThat(turns.getLast().list("entries"))
        .map(entry -> entry.text("kind"))
        .containsExactly("user", "tool", "assistant");
    assertThat(turns.getFirst().text("entries/0/text")).isEqualTo(hostile);
  }
}
