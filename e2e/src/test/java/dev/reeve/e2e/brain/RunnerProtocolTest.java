package dev.reeve.e2e.brain;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.brain.Runners.outline;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What docs/runners.md says of the wire, as a program in the jail sees it. */
@Tag("brain")
@ExtendWith(SharedReeve.class)
class RunnerProtocolTest {
  private static final String AUTONOMOUS = "profile: autonomous";
  private static final String ASKS =
      "rules: [{ tool: shell, command: \"touch asked*\", effect: ask }]";

  @Test
  void everyRequestGetsOneReplyInOrderAndEveryEffectPassesTheGate(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    String title = unique("issue");
    Session session =
        Runners.scripted(
                reeve,
                reeve.provider().script(_ -> say("The child's answer.")),
                """
                ready
                ask '{"kind":"model.start"}'
                ask '{"kind":"context.bootstrap"}'
                revision=old ask '{"kind":"file.write","path":"stale","content":""}'
                post '{"kind":"file.write","path":"a.txt","content":"é\\n"}'
                post '{"kind":"file.read","path":"a.txt"}'
                post '{"kind":"file.write","path":"locked/b","content":""}'
                reply; reply; reply
                ask '{"kind":"file.read"}'
                ask '{"kind":"process.start","command":"cat","background":true}'
                pid=$(grep -oE 'p[0-9a-f]{6}' <<<"$line" | head -1)
                ask '{"kind":"process.input","id":"'$pid'","input":"echoed\\n","wait_seconds":30}'
                ask '{"kind":"process.observe","id":"'$pid'","wait_seconds":0}'
                ask '{"kind":"process.cancel","id":"'$pid'"}'
                ask '{"kind":"tool.call","name":"mcp__tracker__file_issue","arguments":{"title":"%s"}}'
                ask '{"kind":"child.spawn","task":"Help.","role":"%s"}'
                ask '{"kind":"child.observe"}'
                ask '{"kind":"harness.status"}'
                for kind in marketplace.search harness.evolve harness.dance; do
                  ask '{"kind":"'$kind'"}'
                done
                ask '{"kind":"model.start","temperature":2}'
                ask '{"kind":"tool.call","callId":"1.0"}'
                ask '{"kind":"session.complete"}'
                """
                    .formatted(title, reeve.role("chat", reeve.provider().script(say("Helped.")))),
                AUTONOMOUS,
                "rules: [{ tool: write_file, path: \"locked/**\", effect: deny }]")
            .in(project);

    String answer = session.complete("Go.");

    List<Json> messages = Runners.messages(answer);
    List<Json> replies = Runners.replies(answer);
    assertThat(outline(replies))
        .containsExactly(
            "bootstrap_required",
            "context.bootstrapped",
            "stale_revision",
            "file.written ok",
            "file.read ok",
            "file.written denied",
            "file.read error",
            "process.started ok",
            "process.input-accepted ok",
            "process.observed ok",
            "process.cancelled ok",
            "tool.called ok",
            "child.spawned ok",
            "child.observed ok",
            "harness.status",
            "marketplace.found denied",
            "harness.evolution-started denied",
            "unsupported",
            "invalid_request",
            "unknown_call",
            "unanswered");
    assertThat(messages.getFirst().text("owner")).isEqualTo(session.owner());
    assertThat(session.texts("turn.started", "revision"))
        .containsExactly(messages.getFirst().text("revision"));
    assertThat(messages.get(2).text("event/text")).isEqualTo("Go.");
    assertThat(messages.stream().filter(it -> it.has("reply")).map(it -> it.number("id")))
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(replies.get(1).text("system")).contains("You are under test.");
    assertThat(replies.get(4).text("output")).isEqualTo("é\n");
    assertThat(replies.get(8).text("output")).contains("echoed");
    assertThat(replies.get(13).text("output")).contains("Helped.");
    assertThat(project.resolve("stale")).doesNotExist();
    assertThat(project.resolve("locked")).doesNotExist();
    assertThat(reeve.tracker().effects(title)).isOne();
    assertThat(reeve.run("sessions", "export", session.id()).expect(0))
        .contains("write_file", "a.txt", title);
  }

  @Test
  void theBootstrapListsWhatCanThenBeRead(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("AGENTS.md"), "Outer.\n");
    reeve.machine().write(project.resolve("web/AGENTS.md"), "Inner.\n");
    reeve.machine().write(project.resolve(".agents/skills/sow/SKILL.md"), "Sow thinly.\n");
    Session session =
        Runners.scripted(
                reeve,
                reeve.provider().script(),
                """
                boot
                ask '{"kind":"skill.read","name":"sow"}'
                ask '{"kind":"knowledge.write","name":"soil","content":"It is clay."}'
                ask '{"kind":"knowledge.catalog"}'
                ask '{"kind":"context.bootstrap","handoff":true}'
                ask '{"kind":"knowledge.read","name":"soil"}'
                run 'seq 10000'
                ask '{"kind":"artifact.read","length":6,"id":'$(grep -oP '"artifactId":\\K"[^"]+"' <<<"$line")'}'
                """,
                AUTONOMOUS)
            .in(project);

    List<Json> replies = Runners.replies(session.complete("Go."));

    assertThat(replies.getFirst().list("instructions"))
        .map(document -> document.text("text").strip())
        .containsExactly("Outer.", "Inner.");
    assertThat(replies.getFirst().list("skills")).anyMatch(it -> it.text("name").equals("sow"));
    assertThat(replies.get(1).text("output")).contains("Sow thinly.");
    assertThat(replies.get(3).text("output")).contains("soil");
    assertThat(replies.get(4).list("knowledge")).anyMatch(it -> it.text("name").endsWith("soil"));
    assertThat(replies.get(4).text("handoff")).contains("do not redo", "write_knowledge");
    assertThat(replies.get(5).text("output")).contains("It is clay.");
    assertThat(replies.get(7).text("output")).startsWith("1\n2\n3\n");
  }

  @Test
  void aRunnerShapesTheModelsCallsAndHasToolsOfItsOwn(Reeve reeve) {
    Script model =
        reeve
            .provider()
            .script(prompt ->
                switch (prompt.system()) {
                  case "Apart." -> say("An aside.");
                  case "Mine." -> calls(Call.of("count", Map.of()), Call.shell("touch no"));
                  default -> say("Done.");
                });
    Session session =
        Runners.scripted(
            reeve,
            model,
            """
            boot
            ask '{"kind":"model.start","system":"Apart.","messages":[{"role":"user","text":"Secret."}]}'
            ask '{"kind":"model.start","messages":[{"role":"tool","text":"Stray."}]}'
            ask '{"kind":"model.start","system":"Mine.","prompt":"Count.","tools":["shell",{"name":"count","description":"Counts.","schema":{"type":"object"}}]}'
            set -- $(calls)
            ask '{"kind":"model.start"}'
            run 'echo nested'
            ask '{"kind":"tool.result",'$1',"output":"Three."}'
            ask '{"kind":"tool.result",'$2',"output":"It ran."}'
            ask '{"kind":"tool.result",'$2',"output":"Not today.","error":true}'
            ask '{"kind":"model.start"}'
            ask '{"kind":"model.start"}'
            """,
            AUTONOMOUS);

    List<Json> replies = Runners.replies(session.complete("Go."));

    assertThat(outline(replies))
        .containsExactly(
            "context.bootstrapped",
            "model.started",
            "invalid_request",
            "model.started",
            "open_calls",
            "process.started ok",
            "tool.recorded",
            "invalid_request",
            "tool.recorded",
            "model.started",
            "already_answered");
    assertThat(replies.get(1).text("text")).isEqualTo("An aside.");
    assertThat(model.prompts().get(1).tools()).containsExactly("shell", "count");
    assertThat(model.lastPrompt().userTexts()).containsExactly("Go.", "Count.");
    assertThat(model.lastPrompt().toolResults())
        .containsExactly("Three.", "Error, and not run: Not today.", "nested\n");
    assertThat(session.await("turn.ended", 1).number("usage/calls")).isEqualTo(3);
  }

  @Test
  void anEscalatedReplyIsDeferredAndFollowsItsResolution(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Session session =
        Runners.scripted(
                reeve,
                reeve.provider().script(),
                "id=$RANDOM; boot; run 'echo once >> log'; run 'touch asked'",
                AUTONOMOUS,
                ASKS)
            .in(project);

    Card card = session.park("Go.");
    card.decide(Map.of("decision", "deny", "reason", "Not that.")).expect(200);

    List<Json> last = Runners.messages(session.awaitAnswer(1)).reversed();
    assertThat(last.get(1).text("event/kind")).isEqualTo("policy.resolved");
    assertThat(last.get(1).text("event/approvalId")).isEqualTo(card.id());
    assertThat(last.get(0).text("reply/status")).isEqualTo("denied");
    assertThat(last.get(0).text("reply/output")).contains("Not that.");
    assertThat(project.resolve("log")).hasContent("once");
  }

  @ParameterizedTest
  @CsvSource({"$SRANDOM, 1, 2", "1, $SRANDOM, 3"})
  void aRunnerThatReplaysDifferentlyGetsNoReplyAndNoApproval(
      String first, String second, int differing, Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    String steps = "boot; run \"echo %s >> log\"; run \"touch asked%s\"".formatted(first, second);
    Session session =
        Runners.scripted(reeve, reeve.provider().script(), steps, AUTONOMOUS, ASKS).in(project);

    session.park("Go.").approve();

    Json end = session.await("turn.ended", 1);
    assertThat(end.text("errorCode")).isEqualTo("runner_diverged");
    assertThat(end.text("error")).contains("request " + differing + " was process.start");
    assertThat(session.events("action.started")).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          start; echo Hello; echo oops >&2; hear | runner_protocol_error | "Hello"
          start; post '{"kind":"context.bootstrap"}'; hear | runner_protocol_error | not runner.ready
          send '{"kind":"runner.ready","revision":"x"}'; cat > all | runner_protocol_error | another revision
          boot; head -c 1048577 /dev/zero; hear | runner_protocol_error | longer than 1048576
          boot; printf '{"protocol"'; exit | runner_failed | partial line of 11 bytes
          boot; run 'echo once'; echo Boom. >&2; exit 7 | runner_failed | Boom.
          """)
  void aBrokenRunnerFailsItsTurnWithTheCause(String steps, String code, String cause, Reeve reeve) {
    Session session = Runners.scripted(reeve, reeve.provider().script(), steps, AUTONOMOUS);

    assertThat(session.fail("Go.").text("error")).contains(cause);

    assertThat(session.await("turn.ended", 1).text("errorCode")).isEqualTo(code);
    assertThat(session.events("notice")).hasSize(code.equals("runner_failed") ? 1 : 0);
    assertThat(session.events("action.started")).hasSize(steps.contains("once") ? 1 : 0);
  }

  @Test
  void theRunnersOwnJailHasNoWayRoundTheGate(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("code"), "private\n");
    URI tracker = URI.create(reeve.tracker().url());
    // The script stays in the shared brain, where other tests search for the whole key.
    String keyTail = Reeve.KEY.substring(1);
    Session session =
        Runners.scripted(
                reeve,
                reeve.provider().script(),
                """
                boot
                try() { (eval "$1") > /dev/null 2>&1 && done+="$2 "; }
                try 'echo x > scratch' scratch
                try 'cat %1$s/code' read
                try 'echo x > %1$s/made' write
                try 'echo x > /app/brain/runners/made' self
                try 'ls /app/brain/roles' roles
                try 'ls %2$s/reeve.yaml' home
                try 'echo x > /dev/tcp/%3$s/%4$d' network
                try 'env | grep -i -e proxy -e %5$s' variables
                ask '{"kind":"session.complete","text":"'"$done"'"}'
                """
                    .formatted(
                        project, reeve.home(), tracker.getHost(), tracker.getPort(), keyTail),
                AUTONOMOUS,
                "network: [\"" + tracker.getAuthority() + "\"]")
            .in(project);

    assertThat(session.complete("Go.")).isEqualTo("scratch ");
    assertThat(project.resolve("made")).doesNotExist();
  }
}
