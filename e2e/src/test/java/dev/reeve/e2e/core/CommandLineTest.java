package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Client commands against a server that is already up. */
@Tag("core")
@ExtendWith(SharedReeve.class)
class CommandLineTest {
  private final String issue = unique("issue");

  @Test
  void runAsksInlineAndEndsWithTheAnswerTheFilesChangedAndTheCost(Reeve reeve) throws IOException {
    Path project = reeve.machine().newDirectory();
    List<Reply> steps =
        List.of(calls(writeFile("fix.txt", "fixed"), fileIssue(issue)), say("All is well."));
    Script script =
        reeve.provider().named(SharedReeve.PRICED_MODEL, prompt -> steps.get(prompt.step()));
    String role = reeve.role("chat", script, "profile: manual");

    Command run = reeve.start("run", "--dir", project.toString(), "--role", role, "Fix it.");
    run.awaitOutput("Approve\\?");
    assertThat(project).isEmptyDirectory();
    run.type("o");
    run.awaitOutput("(?s)Approve\\?.*Approve\\?");
    run.type("d it is known");

    assertThat(run.finish().expect(0))
        .containsSubsequence(
            "fix.txt", issue, "All is well.", "Files changed", "added", "fix.txt", "Cost: $0.0006");
    assertThat(project.resolve("fix.txt")).hasContent("fixed");
    assertThat(script.lastPrompt().toolResults().getLast()).contains("it is known");
    assertThat(reeve.tracker().effects(issue)).isZero();
  }

  @Test
  void runExitsWithOneWhenTheTurnFails(Reeve reeve) {
    String role = reeve.role("chat", reeve.provider().script(Reply.error(400, "No such luck.")));

    Command.Exit exit =
        reeve.run(
            "run",
            "--json",
            "--dir",
            reeve.machine().newDirectory().toString(),
            "--role",
            role,
            "Try.");

    assertThat(Json.parse(exit.expect(1)).text("error")).contains("No such luck.");
  }

  @Test
  void runWithoutAKeySaysWhatToSet(Reeve reeve) {
    Command.Exit exit =
        reeve.run("run", "--dir", reeve.machine().newDirectory().toString(), "Try.");

    exit.expect(1);
    assertThat(exit.err()).contains("ANTHROPIC_API_KEY", "OPENAI_API_KEY", "reeve demo");
  }

  @Test
  void chatTakesATurnForEachLine(Reeve reeve) throws IOException {
    Script script = reeve.provider().script(say("First reply."), say("Second reply."));
    Command chat =
        reeve.start(
            "chat",
            "--dir",
            reeve.machine().newDirectory().toString(),
            "--role",
            reeve.role("chat", script));

    chat.type("One.");
    chat.awaitOutput("Cost:");
    chat.type("Two.");

    assertThat(chat.finish().expect(0)).containsSubsequence("First reply.", "Second reply.");
    assertThat(script.lastPrompt().userTexts()).containsExactly("One.", "Two.");
  }

  @Test
  void aSessionIsStartedApprovedAndReadByTheResourceCommands(Reeve reeve) {
    Session session =
        reeve.session(
            reeve.provider().script(calls(fileIssue(issue)), say("Filed.")), "profile: manual");

    reeve.run("sessions", "send", session.id(), "File it.", "--role", session.role()).expect(0);
    Card card = session.awaitCard(1);
    assertThat(reeve.run("approvals", "list", "--json").json().list("items")).contains(card.show());
    reeve.run("approvals", "approve", card.id()).expect(0);
    session.awaitAnswer(1);

    assertThat(reeve.run("sessions", "events", session.id()).expect(0))
        .containsSubsequence("File it.", "approved", "Filed.");
    assertThat(
            Json.parse(reeve.run("approvals", "deny", card.id(), "--json").expect(1)).text("code"))
        .isEqualTo("approval_settled");
    assertThat(reeve.tracker().effects(issue)).isOne();
  }

  @Test
  void statusShowsTheServerAndLoadsNoFramework(Reeve reeve) {
    Path classes = reeve.machine().newDirectory().resolve("classes.log");
    List<String> logClasses = List.of("env", "_JAVA_OPTIONS=-Xlog:class+load:file=" + classes);

    Json status = reeve.startUnder(logClasses, "status", "--json").finish().json();

    assertThat(status.number("pid")).isEqualTo(reeve.server().process().pid());
    assertThat(status.text("temporalUi"))
        .isEqualTo(reeve.server().awaitOutput("Temporal UI +(\\S+)"));
    var ui = new Api(reeve.api().http(), status.text("temporalUi"), () -> "");
    assertThat(ui.getAnonymously("").status()).isEqualTo(200);
    assertThat(classes)
        .content()
        .contains("dev.reeve.cli.Main")
        .doesNotContain("org.springframework.", "io.temporal.", "org.jooq.");
  }

  @Test
  void aSecondServerOnTheHomeIsRefusedAndWrongUsageExitsWithTwo(Reeve reeve) {
    Command.Exit second = reeve.run("up");

    second.expect(1);
    assertThat(second.err()).contains("already running");
    reeve.run("run").expect(2);
  }
}
