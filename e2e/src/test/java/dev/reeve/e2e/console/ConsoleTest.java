package dev.reeve.e2e.console;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("console")
@ExtendWith(SharedReeve.class)
class ConsoleTest {
  @Test
  void theConsoleKeepsItsPromises(Reeve reeve) throws IOException {
    try (var scenes = new Scenes(reeve).worker().hostileRole().pairOfSessions().scenario("")) {
      Path opened = reeve.machine().userHome().resolve("opened");
      Path browser =
          reeve
              .machine()
              .write(opened.resolveSibling("browser"), "#!/bin/sh\necho \"$@\" >" + opened + "\n");
      assertThat(browser.toFile().setExecutable(true)).isTrue();
      String link =
          reeve
              .startUnder(List.of("env", "BROWSER=" + browser), "open", "usage")
              .finish()
              .expect(0)
              .strip();
      Wait.until("the browser is started", () -> opened.toFile().length() > 0);
      assertThat(Files.readString(opened)).startsWith("file:").doesNotContain("code=");
      scenes.names.putAll(Map.of("link", link, "opened", Files.readString(opened).strip()));

      Browser.pass(reeve, "promises", scenes.names);
    }
  }

  @Test
  void onlyTheTokenMakesACodeAndOnlyTheConsolesOwnFilesAreOpen(Reeve reeve) {
    reeve
        .api()
        .withToken("wrong")
        .post("/console/codes", Map.of())
        .expectProblem(401, "unauthorized");
    reeve.api().getAnonymously("/console/api.properties").expectProblem(401, "unauthorized");
  }

  @Test
  void theCommandLineSearchesShowsBudgetsAndCompletes(Reeve reeve) {
    Wait.pastANearMidnight();
    Session session =
        reeve.session(reeve.provider().script(say("Done.")), "budget: { day: { calls: 70 } }");
    session.complete("Find the Übergang");
    assertThat(reeve.run("sessions", "list", "--query", "übergang", "--json").json().list("items"))
        .extracting(found -> found.text("id"))
        .containsExactly(session.id());
    Wait.until(
        "the call is counted",
        () ->
            reeve
                .run("budgets")
                .expect(0)
                .lines()
                .anyMatch(line -> line.matches(session.role() + " +day +70 calls +1 calls *")));

    Path script =
        reeve
            .machine()
            .write(
                reeve.machine().userHome().resolve("completion"),
                reeve.run("completion").expect(0));
    String complete =
        "source \"$0\"; COMP_WORDS=(reeve sessions li); COMP_CWORD=2; COMP_LINE='reeve sessions li';"
            + " _complete_reeve; echo \"${COMPREPLY[@]}\"";
    assertThat(reeve.machine().run("bash", "-c", complete, script.toString()).expect(0))
        .isEqualTo("list\n");
  }

  @Test
  @Tag("full")
  void everyAreaWorksAndFitsEveryScreen(Reeve reeve) {
    try (var scenes =
        new Scenes(reeve).worker().hostileRole().slowRole().parent().plannerRole().brain()) {
      scenes.scenario("triggers:\n  yearly: { cron: \"30 4 1 6 *\" }\n");
      Browser.pass(reeve, "areas", scenes.names);
      Browser.pass(reeve, "screens", scenes.names);
    }
  }

  @Test
  @Tag("full")
  void aTranscriptOfTenThousandEventsOpens(Reeve reeve) {
    var batches = new AtomicInteger();
    var script =
        reeve
            .provider()
            .script(prompt -> {
              // A request without tools is for a summary.
              int batch = prompt.tools().isEmpty() ? -1 : batches.getAndIncrement();
              return batch < 0 || batch >= 100
                  ? say("All filed.")
                  : calls(
                          IntStream.range(50 * batch, 50 * (batch + 1))
                              .mapToObj(n -> Call.fileIssue("bug-" + n))
                              .toArray(Call[]::new))
                      .saying("Here is **batch " + batch + "**.");
            });
    Session session =
        reeve.session(script, "rules: [{ tool: \"mcp__tracker__*\", effect: allow }]");
    session.complete("File them all");
    Browser.pass(reeve, "long", Map.of("session", session.id()));
  }

  @Test
  @Tag("full")
  void aStreamOutlivesTheServer() throws IOException {
    try (var reeve = new Reeve()) {
      reeve.up();
      var halfway = new Hold();
      Session session =
          reeve.session(
              reeve
                  .provider()
                  .script(say("First answer."), say("Second answer, in full.").heldBy(halfway)));
      session.complete("Begin");
      Command browser = Browser.start(reeve, "restart", Map.of("session", session.id()));
      browser.awaitOutput("Kill the server");
      reeve.server().process().destroyForcibly();
      browser.awaitOutput("Start the server");
      reeve.server().finish();
      halfway.release();
      reeve.up();
      browser.finish().expect(0);
    }
  }
}
