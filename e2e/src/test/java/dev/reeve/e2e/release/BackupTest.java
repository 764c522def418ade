package dev.reeve.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.Directories;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@link ReleasedHomesTest} backs up and restores an embedded database with a parked session. */
@Tag("release")
@Tag("full")
class BackupTest {
  @Test
  void runsSchedulesAndNoticesOfAnOutsideDatabaseComeBackHeld() throws IOException {
    var accepting = new AtomicBoolean();
    var notices = new AtomicInteger();
    try (var reeve = new Reeve();
        var receiver =
            new Loopback(exchange -> {
              notices.incrementAndGet();
              Loopback.respond(exchange, accepting.get() ? 200 : 503, "text/plain", "later");
            })) {
      useNewDatabase(reeve);
      Errands.install(reeve);
      scenario(
          reeve, "told", "notify: [{to: '" + receiver.url() + "'}]\nsteps: {a: {set: {b: 1}}}");
      scenario(
          reeve,
          "nightly",
          """
          triggers: { yearly: { cron: "@yearly" } }
          steps:
            ask: { approval: Ship it }
            ship: { needs: ask, set: { shipped: true } }
          """);
      Path backups = reeve.machine().newDirectory();
      String run;
      String backup;
      try (var _ = reeve.up()) {
        start(reeve, "told");
        run = start(reeve, "nightly");
        Wait.until("the card", () -> !reeve.api().cardsAbout("Ship it").isEmpty());
        Wait.until("a notice", () -> notices.get() > 0);
        assertThat(schedule(reeve).text("paused")).isEqualTo("false");
        backup = reeve.run("backup", backups.toString(), "--json").json().text("file");
        assertThat(reeve.run("restore", backup).err()).contains("is not empty");
      }
      Directories.delete(reeve.home());

      Command.Exit intoTheOriginal = reeve.run("restore", backup);
      intoTheOriginal.expect(1);
      assertThat(intoTheOriginal.err()).contains("has tables").doesNotContain("password=");
      useNewDatabase(reeve);
      Json restored = reeve.run("restore", backup, "--json").json();
      assertThat(restored.at("runs").toString()).contains(run);
      assertThat(restored.at("schedules").toString()).contains("nightly/yearly");

      accepting.set(true);
      notices.set(0);
      reeve.up();
      assertThat(schedule(reeve).text("note")).isEqualTo("Restored from a backup");
      reeve.api().cardsAbout("Ship it").forEach(Card::approve);
      Errands.session(reeve, "new").send("$ true");
      Errands.session(reeve, "new").await("turn.resting", 1);
      assertThat(status(reeve, run)).isIn("waiting", "running");
      assertThat(notices).hasValue(0);

      reeve.run("resume").expect(0);
      Wait.until("the run to end", () -> status(reeve, run).equals("succeeded"));
      Wait.until("the notice", () -> notices.get() == 1);
      assertThat(schedule(reeve).text("paused")).isEqualTo("true");
    }
  }

  @Test
  void aStoppedHomeComesBackAtAnotherPathAndAsksAgain() throws IOException {
    try (var reeve = new Reeve()) {
      Errands.install(reeve);
      Path shop = reeve.machine().newDirectory();
      Errands.repository(reeve, shop);
      Session parked = Errands.session(reeve, "parked");
      try (var _ = reeve.up()) {
        Errands.parkInWorktree(parked.in(shop), "$ touch orders.txt");
      }
      String backup = reeve.machine().newDirectory().resolve("backup").toString();
      reeve.run("backup", backup).expect(0);
      Directories.delete(reeve.home().resolve("sessions"));
      reeve.machine().environment().put("REEVE_HOME", "~/new home");

      reeve.run("restore", backup).expect(0);

      reeve.up();
      reeve.run("resume").expect(0);
      parked.awaitCard(1).approve();
      assertThat(parked.awaitAnswer(1)).contains("the action has changed since it was shown");
      assertThat(parked.complete("$ git show HEAD:prices.txt")).contains("tea 3");
    }
  }

  @Test
  void aBackupWithANewerSchemaIsRefused() throws Exception {
    try (var reeve = new Reeve()) {
      String newer = TestServers.shared().newDatabase();
      try (var connection = DriverManager.getConnection(newer);
          var statement = connection.createStatement()) {
        statement.execute("create table flyway_schema_history as select 'V999__later.sql'");
      }
      reeve.machine().write(reeve.home().resolve("format"), "1");
      scenario(reeve, "any", "steps: {a: {set: {b: 1}}}");
      reeve.configure("servers: { postgres: '%s' }".formatted(newer));
      String backup = reeve.machine().newDirectory().resolve("backup").toString();
      reeve.run("backup", backup).expect(0);
      Directories.delete(reeve.home());
      useNewDatabase(reeve);

      assertThat(reeve.run("restore", backup).err()).contains("from a newer Reeve");
    }
  }

  private static void useNewDatabase(Reeve reeve) {
    reeve.configure(
        "timing: { sweep: 500ms }\nservers: { postgres: '%s' }"
            .formatted(TestServers.shared().newDatabase()));
  }

  private static void scenario(Reeve reeve, String name, String source) {
    reeve.machine().write(reeve.home().resolve("brain/scenarios/" + name + ".yaml"), source);
  }

  private static String start(Reeve reeve, String scenario) {
    return reeve.api().post("/scenarios/" + scenario + "/runs", Map.of()).expect(202).text("id");
  }

  private static Json schedule(Reeve reeve) {
    return reeve.api().get("/triggers/nightly/yearly").expect(200).at("schedule");
  }

  private static String status(Reeve reeve, String run) {
    return reeve.api().get("/runs/" + run).expect(200).text("status");
  }
}
