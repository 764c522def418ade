package dev.reeve.e2e.telegram;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.rig.Reeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("orchestration")
@ExtendWith(Bot.Shared.class)
class NoticesTest {
  @Test
  void theOwnerIsToldHowAScheduledRunEnded(Bot bot) throws IOException {
    Reeve reeve = bot.reeve();
    String name = unique("nightly");
    Path file =
        reeve
            .machine()
            .write(
                reeve.home().resolve("brain/scenarios/" + name + ".yaml"),
                """
                steps: { only: { set: { done: true } } }
                result: "<b>All</b> *well*"
                triggers: { t: { cron: "@yearly" } }
                notify: [{ to: telegram }]
                """);

    reeve.api().post("/triggers/" + name + "/t/fire", "{}");

    bot.controlChat().await(name + " succeeded", "<b>All</b> *well*");
    Files.delete(file);
  }
}
