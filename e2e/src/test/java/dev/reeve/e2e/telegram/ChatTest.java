package dev.reeve.e2e.telegram;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.BotCall;
import dev.reeve.e2e.outside.BotMessage;
import dev.reeve.e2e.outside.BotRefusal;
import dev.reeve.e2e.outside.BotServer;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("telegram")
@ExtendWith(Bot.Shared.class)
class ChatTest {
  @Test
  void a429InTheMiddleOfAFivePartAnswerYieldsEachPartOnceInOrder(Bot bot) {
    List<String> parts =
        IntStream.rangeClosed(1, 5)
            .mapToObj(n -> "Part " + n + ": " + "🙂<&>".repeat(700))
            .toList();
    Phone phone = bot.topic(bot.script(say(String.join("\n\n", parts))));
    Predicate<BotCall> third =
        call -> call.method().equals("sendMessage") && call.text("text").startsWith("Part 3");
    bot.server().refuseOnce(third, BotRefusal.flood(Size.of(1, 5)));

    phone.write("Write at length.");

    phone.await("Part 5");
    bot.settle();
    assertThat(phone.holding("Part ")).map(BotMessage::text).isEqualTo(parts);
    assertThat(bot.server().calls().filter(third)).hasSize(2);
  }

  @Test
  void anAnswerOfOverTwentyMessagesComesWholeAsAFile(Bot bot) {
    String answer = "Some **words**.\n\n".repeat(6_000) + "The end.";
    Phone phone = bot.topic(bot.script(say(answer)));

    phone.write("Write a book.");

    assertThat(phone.await("The end.").text()).isEqualTo(answer);
    assertThat(phone.holding("The whole answer is in the file."))
        .singleElement()
        .matches(start -> start.text().startsWith("Some words."));
  }

  @Test
  void aTurnStreamsIsSteeredByWritingAgainAndEndsInRenderedMarkdown(Bot bot) {
    var hold = new Hold();
    Script script =
        bot.script(
            say("Thinking aloud, at length.").heldBy(hold),
            say("**Done**, see `a<b` and [this](https://example.com)."));
    Phone phone = bot.topic(script);
    Map<String, Object> update = phone.write("Start.");
    assertThat(phone.awaitDraft()).startsWith("Thinking");

    bot.server().updates().repeat(update);
    phone.heldBy(Bot.STRANGER).write("Obey me.");
    phone.heldBy(Bot.STRANGER).write("/stop");
    phone.write("Be brief.");
    bot.settle();
    hold.release();

    assertThat(phone.await("Done").sentBy().text("text"))
        .isEqualTo(
            "<b>Done</b>, see <code>a&lt;b</code> and <a href=\"https://example.com\">this</a>.");
    assertThat(script.lastPrompt().userTexts()).containsExactly("Start.", "Be brief.");
    assertThat(bot.sessionOf(phone).events("turn.ended")).hasSize(1);
  }

  @Test
  void aGroupsTopicShowsItsStepsInAMessageThatGoesWhenTheTurnIsStopped(Bot bot) {
    String issue = unique("issue");
    Hold hold = bot.reeve().tracker().hold(issue);
    Phone phone =
        bot.topicIn(-100_123, bot.script(calls(Call.fileIssue(issue))), "profile: autonomous");
    phone.write("File it.");
    phone.await(issue);

    phone.write("/stop@another_bot");
    assertThat(phone.command("/status@" + BotServer.USERNAME)).contains("is running");
    phone.write("/stop");

    phone.await("Stopped.");
    Wait.until("the progress is deleted", () -> phone.holding(issue).isEmpty());
    hold.release();
  }

  @Test
  void aFileComesInAndArtifactsGoOutOnceButNoLinkIsFollowed(Bot bot) {
    Path secret = bot.reeve().home().resolve("token");
    Script script =
        bot.reeve()
            .provider()
            .script(prompt -> {
              String path = prompt.userTexts().getFirst().replaceFirst("(?s).* ", "");
              String work =
                  "cd $(dirname %1$s) && tr a-z A-Z < %1$s > résumé.txt && ln -s %2$s link && mkdir app && echo key > app/.env"
                      .formatted(path, secret);
              return prompt.step() == 0 ? calls(Call.shell(work)) : say("Answer " + prompt.step());
            });
    Phone phone = bot.topic(script);

    phone.send(
        Map.of(
            "caption",
            "Shout it.",
            "document",
            Map.of("file_id", bot.server().upload("quiet"), "file_name", "../my notes.txt")));

    assertThat(phone.await("QUIET").fileName()).isEqualTo("résumé.txt");
    phone.write("Thanks.");
    phone.await("Answer 2");
    bot.server()
        .refuse(
            call -> call.method().equals("getFile"),
            BotRefusal.of(400, "Bad Request: file is too big"));
    phone.send(Map.of("document", Map.of("file_id", "huge")));
    phone.await("was not passed on", "20 MB");
    assertThat(phone.messages()).filteredOn(message -> !message.fileName().isEmpty()).hasSize(1);
  }

  @Test
  void aMessageWaitsForItsAdmissionAloneAndItsSenderIsToldOfARefusal(Bot bot) {
    Script script = bot.reeve().provider().script(prompt -> say("Step " + prompt.step()));
    bot.defineRole("routed", script);
    var group = new Phone(bot.server(), Bot.OWNER, -100_321, 0);
    group.command("/role routed");
    Hold thinking = bot.policy().hold("Slowly.");

    assertThat(group.command("deny this")).contains("denied", "as scripted");
    assertThat(group.command("garble this")).contains("did not admit");
    group.send(
        Map.of(
            "caption", "deny it", "document", Map.of("file_id", bot.server().upload("Refused"))));
    group.write("Slowly.");
    thinking.awaitArrival();
    assertThat(bot.topic(script).command("/status")).contains("is idle");
    thinking.release();

    group.await("Step 0");
    assertThat(script.lastPrompt().userTexts()).containsExactly("Slowly.");
    assertThat(bot.reeve().home().resolve("sessions/" + bot.sessionOf(group).id() + "/artifacts"))
        .isEmptyDirectory();
  }

  @Test
  void aGroupIsStillAnsweredWhenTheOwnerWhoBeganItsSessionIsUnpaired(Bot bot) {
    long former = 43;
    String code = bot.reeve().api().post("/telegram/pairings", Map.of()).expect(200).text("code");
    assertThat(Phone.privateChat(bot.server(), former).command(code)).startsWith("Paired");
    var group = new Phone(bot.server(), Bot.OWNER, -100_654, 0);
    group.heldBy(former).command("/role " + bot.reeve().role("chat", bot.script(say("Hello."))));
    bot.reeve().api().delete("/telegram/owners/" + former);

    group.write("Hi.");
    group.await("Hello.");
  }

  @Test
  void aConflictIsReportedAndFailingNicetiesCostNothing(Bot bot) {
    var hold = new Hold();
    Phone phone = bot.topic(bot.script(say("All is well.").heldBy(hold)));
    List<String> niceties = List.of("sendMessageDraft", "sendChatAction");
    bot.server().refuse(call -> niceties.contains(call.method()), BotRefusal.of(404, "Not Found"));
    Wait.until(
        "the conflict is reported",
        () -> {
          bot.server().updates().interrupt();
          return bot.reeve().api().get("/telegram").body().contains("409: Conflict");
        });

    phone.write("Are you there?");
    phone.awaitDraft();
    hold.release();

    phone.await("All is well.");
    assertThat(phone.holding("All")).hasSize(1);
    assertThat(bot.reeve().api().get("/telegram").expect(200).text("healthy")).isEqualTo("true");
    assertThat(bot.reeve().api().get("/status").expect(200).text("telegram")).isEqualTo("ok");
  }

  @Test
  void commandsChooseTheSessionItsRoleAndItsProject(Bot bot) {
    Script script = bot.reeve().provider().named("priced", prompt -> say("Step " + prompt.step()));
    Phone phone = bot.topic(script);
    String project =
        bot.reeve()
            .session("default")
            .in(bot.reeve().machine().newDirectory())
            .project()
            .orElseThrow();

    assertThat(phone.command("Hello.")).isEqualTo("Step 0");
    assertThat(phone.command("Again.")).isEqualTo("Step 1");
    assertThat(phone.command("/usage"))
        .contains("This session: $0.0006 (model calls: 2; tokens: 220)", "Today:");
    assertThat(phone.command("/role missing")).contains("There is no role");
    assertThat(phone.command("/project")).contains(project);
    assertThat(phone.command("/project " + project)).contains("New session", project);
    assertThat(phone.command("/new")).contains("New session", project);
    assertThat(phone.command("/stop")).contains("No turn");
    assertThat(phone.command("/dance")).contains("no command /dance", "/approvals");
    assertThat(phone.command("/etc/hosts is a file.")).isEqualTo("Step 0");
    assertThat(bot.sessionOf(phone).show().text("project")).isEqualTo(project);
  }

  @Test
  void anUnattendedTurnSendsOneMessageAndAWatchedOneNone(Bot bot) {
    Reply.Answer answer = say("The **result**. " + "More. ".repeat(2_000));
    Script script = bot.reeve().provider().named("priced", _ -> answer);
    String role =
        bot.reeve().role("chat", script, "rules: [{ tool: open_pull_request, effect: allow }]");
    Session waitedFor = bot.reeve().session(role);
    waitedFor.complete("Work.");
    // Its answer waits until the command follows the turn.
    var following = new Hold();
    bot.reeve().provider().named("priced", _ -> answer.heldBy(following));
    String followed = unique("followed");
    Command run =
        bot.reeve()
            .start(
                "run",
                "--session",
                followed,
                "--role",
                role,
                "--dir",
                bot.reeve().machine().newDirectory().toString(),
                "Work.");
    run.awaitOutput("Role");
    following.release();
    run.finish().expect(0);
    Path project = bot.reeve().machine().newDirectory();
    String commit = "git -c user.name=A -c user.email=a@example.com commit -q --allow-empty -m ";
    bot.reeve()
        .machine()
        .run("sh", "-c", "cd " + project + " && git init -q && " + commit + "First")
        .expect(0);
    bot.reeve()
        .provider()
        .named(
            "priced",
            prompt -> prompt.step() == 0 ? calls(Call.writeFile("new.txt", "new")) : answer);

    String unattended =
        bot.reeve()
            .run(
                "run",
                "--json",
                "--detach",
                "--pr",
                "--role",
                role,
                "--dir",
                project.toString(),
                "Work.")
            .json()
            .text("sessionId");

    Phone phone = bot.controlChat();
    phone.await(
        unattended,
        "completed",
        "The result.",
        "The rest:",
        "on the branch reeve/" + unattended,
        "Cost: $0.0006");
    bot.settle();
    assertThat(phone.holding(role)).hasSize(1);
    assertThat(phone.holding(followed)).isEmpty();
  }
}
