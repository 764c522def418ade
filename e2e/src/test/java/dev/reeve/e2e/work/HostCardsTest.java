package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A role on its default settings, and a host that nobody has granted. */
@Tag("work")
@ExtendWith(SharedReeve.class)
class HostCardsTest {
  private final AtomicInteger visits = new AtomicInteger();

  @AutoClose
  private final Loopback site =
      new Loopback(exchange ->
          Loopback.respond(exchange, 200, "text/plain", "visit " + visits.incrementAndGet()));

  @Test
  void anUnansweredCardParksTheTurnAfterItsCommandAndAGrantOutlastsTheSession(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Script script =
        reeve.provider().script(calls(fetch(), shell("echo next")), calls(fetch()), say("Done."));
    Session session = reeve.session(script).in(project);

    Card card = session.park("Fetch.");

    assertThat(card.show().text("subject")).startsWith("Connect to 127.0.0.1:" + site.port());
    assertThat(session.texts("action.finished", "output"))
        .singleElement()
        .asString()
        .contains("403", "A person has been asked");
    assertThat(visits).hasValue(0);

    card.decide(Map.of("decision", "approve", "scope", "project")).expect(200);

    session.awaitAnswer(1);
    assertThat(script.lastPrompt().userTexts().getLast()).contains("was approved", "run again");
    assertThat(script.lastPrompt().toolResults().getLast()).contains("visit 1");
    reeve
        .session(reeve.provider().script(calls(fetch()), say("Done.")))
        .in(project)
        .complete("Again.");
    assertThat(visits).hasValue(2);
    assertThat(reeve.api().cardsAbout(":" + site.port() + ",")).hasSize(1);

    Json grant =
        reeve.api().list("/grants").stream()
            .filter(item -> item.text("approvalId").equals(card.id()))
            .findFirst()
            .orElseThrow();
    reeve.run("approvals", "revoke", grant.text("id")).expect(0);
    Session later =
        reeve.session(reeve.provider().script(calls(fetch()), say("Done."))).in(project);
    later.send("Once more.");
    Card again = later.awaitCard(1);
    later.stop();
    assertThat(again.status()).isEqualTo("withdrawn");
    assertThat(visits).hasValue(2);
  }

  @Test
  void aDenialReachesTheAgentAndIsNotAskedAgainInTheTurn(Reeve reeve) {
    Script script = reeve.provider().script(calls(fetch()), calls(fetch()), say("Done."));
    Session session = reeve.session(script, "profile: autonomous");
    session.send("Fetch.");

    session.awaitCard(1).decide(Map.of("decision", "deny", "reason", "not that one")).expect(200);

    session.awaitAnswer(1);
    assertThat(script.lastPrompt().toolResults().getLast()).contains("403", "not that one");
    assertThat(reeve.api().cardsAbout(":" + site.port() + ",")).hasSize(1);
    assertThat(visits).hasValue(0);
  }

  @Test
  void runAsksInlineForAHostAndForACommandPrefix(Reeve reeve) throws IOException {
    Script script =
        reeve
            .provider()
            .script(
                calls(fetch()),
                calls(fetch()),
                calls(shell("touch -a one")),
                calls(shell("touch -a two")),
                say("Done."));
    String role = reeve.role("chat", script, "rules: [{ command: touch, effect: ask }]");
    Path project = reeve.machine().newDirectory();
    Command run = reeve.start("run", "--dir", project.toString(), "--role", role, "Fetch.");

    run.type("s");
    run.type("p prefix touch -a");

    assertThat(run.finish().expect(0))
        .contains("Connect to 127.0.0.1:" + site.port(), "visit 1", "Done.");
    assertThat(project.resolve("two")).exists();
    assertThat(reeve.run("approvals", "grants").expect(0))
        .contains("Run commands that start with: touch -a");
  }

  private Call fetch() {
    return shell(
        "exec 3<>/dev/tcp/127.0.0.1/${HTTP_PROXY##*:}; printf 'GET %s/ HTTP/1.1\\r\\nHost: 127.0.0.1:%d\\r\\nConnection: close\\r\\n\\r\\n' >&3; cat <&3"
            .formatted(site.url(), site.port()));
  }
}
