package dev.reeve.e2e.telegram;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Api;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("telegram")
@ExtendWith(Bot.Shared.class)
class RunCardsTest {
  @Test
  void aRunsSignOffAndItsCommandAreEachAnsweredByAPress(Bot bot) {
    String name = unique("scenario");
    bot.reeve()
        .machine()
        .write(
            bot.reeve().home().resolve("brain/scenarios/" + name + ".yaml"),
            "{role: %s, steps: {ask: {sign-off: Ship %s}, act: {needs: ask, run: echo %<s}}}"
                .formatted(bot.reeve().role("chat", bot.script(), "profile: manual"), name));
    Api api = bot.reeve().api();
    String run = api.post("/scenarios/" + name + "/runs", Map.of()).expect(202).text("id");
    Phone phone = bot.controlChat();

    phone.press(phone.await("Ship " + name, "run/" + run), "Approve once");
    phone.press(phone.await("echo " + name), "Approve once");

    Wait.until(
        "it has succeeded",
        () -> api.get("/runs/" + run).expect(200).text("status").equals("succeeded"));
  }
}
