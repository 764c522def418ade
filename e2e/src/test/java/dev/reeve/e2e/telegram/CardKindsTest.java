package dev.reeve.e2e.telegram;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("telegram")
@Tag("full")
@ExtendWith(Bot.Shared.class)
class CardKindsTest {
  private static final String ONCE = "Approve once";

  @AutoClose
  private final Loopback site =
      new Loopback(exchange -> Loopback.respond(exchange, 200, "text/plain", "Welcome"));

  @Test
  void aSignOffARepeatALoopTheRegistriesAndAHostAreEachAnsweredByAPress(Bot bot) {
    String issue = unique("issue");
    String reason = "It is ready. ".repeat(100) + "It also drops a table.";
    bot.reeve().tracker().hangUpOn(issue);
    Call fetch =
        shell(
            "exec 3<>/dev/tcp/127.0.0.1/${HTTP_PROXY##*:}; printf 'GET %s/ HTTP/1.0\\r\\n\\r\\n' >&3; cat <&3"
                .formatted(site.url()));
    List<Reply> steps = new ArrayList<>();
    steps.add(calls(Call.of("request_sign_off", Map.of("subject", issue, "reason", reason))));
    steps.addAll(Collections.nCopies(2, calls(fileIssue(issue))));
    steps.addAll(Collections.nCopies(5, calls(Call.readFile("missing.txt"))));
    steps.addAll(List.of(calls(fetch), calls(fetch), say("Over.")));
    Script script = bot.script(steps.toArray(Reply[]::new));
    Path project = bot.reeve().machine().newDirectory();
    bot.reeve()
        .machine()
        .write(project.resolve("package.json"), "{\"dependencies\": {\"a\": \"1\"}}");
    Phone phone = bot.topic(script, "rules: [{ tool: \"mcp__*\", effect: allow }]");
    phone.command("/project " + bot.reeve().session("default").in(project).project().orElseThrow());

    phone.write("Go.");

    phone.press(phone.await("Sign-off", reason), ONCE);
    phone.press(phone.await("Run it again?", "outcome is unknown"), ONCE);
    phone.press(phone.await("Going in circles?", "missing.txt"), ONCE);
    phone.press(phone.await("its registries", "Why:"), "For this session");
    phone.press(
        phone.await("Connect to 127.0.0.1:" + site.port(), "Why:"), "Always in this project");
    phone.await("Over.");
    phone.await("its registries", "Approved for the session");
    phone.await("Connect to", "Approved for the project");
    assertThat(script.lastPrompt().toolResults().getFirst()).contains("Signed off by telegram:42");
    assertThat(script.lastPrompt().toolResults().getLast()).contains("Welcome");
    assertThat(bot.reeve().tracker().effects(issue)).isEqualTo(2);
  }
}
