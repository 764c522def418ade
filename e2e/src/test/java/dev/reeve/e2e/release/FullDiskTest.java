package dev.reeve.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("release")
class FullDiskTest {
  /** A copy of the home on a tmpfs in its place, in a mount namespace that a process keeps. */
  private record SmallDisk(Reeve reeve, List<String> enter) {
    static SmallDisk under(Reeve reeve, String size) {
      String script =
          "cd \"$0\" && mount -t tmpfs -o size=$1 tmpfs \"$0\" && cp -a . \"$0\" && cd / &&"
              + " echo mounted && exec sleep infinity";
      Command keeper =
          reeve
              .machine()
              .start(
                  List.of(
                      "unshare",
                      "--map-root-user",
                      "--mount",
                      "sh",
                      "-c",
                      script,
                      reeve.home().toString(),
                      size));
      keeper.awaitOutput("mounted");
      String target = "--target=" + keeper.process().pid();
      return new SmallDisk(
          reeve, List.of("nsenter", target, "--user", "--mount", "--preserve-credentials"));
    }

    Command start(String... arguments) {
      return reeve.startUnder(enter, arguments);
    }

    Command up() {
      Command server = start("up");
      server.awaitOutput("is up on");
      return server;
    }

    void fill() {
      assertThat(shell("cat /dev/zero >> ballast").err()).contains("No space left");
    }

    void free() {
      shell("rm ballast").expect(0);
    }

    private Command.Exit shell(String script) {
      List<String> line = new ArrayList<>(enter);
      line.addAll(List.of("sh", "-c", "cd \"$0\" && " + script, reeve.home().toString()));
      return reeve.machine().start(line).finish();
    }
  }

  @Test
  void noServerIsStartedOnAFullDisk() throws IOException {
    try (var reeve = new Reeve()) {
      var disk = SmallDisk.under(reeve, "1m");
      disk.fill();

      Command.Exit refused = disk.start("sessions", "list").finish();

      refused.expect(1);
      assertThat(refused.err()).contains("The disk that holds " + reeve.home() + " is full");
    }
  }

  @Test
  @Tag("full")
  void aDiskThatFillsRefusesWorkAndLosesNothing() throws IOException {
    try (var reeve = new Reeve()) {
      Errands.install(reeve);
      reeve.configure("timing: { sweep: 1s }");
      reeve.run("init").expect(0);
      var disk = SmallDisk.under(reeve, "250m");
      Session parked = Errands.session(reeve, "parked");
      Session writer = Errands.session(reeve, "writer");
      try (Command server = disk.up()) {
        Card card = parked.park("$ touch log && echo once >> log && cat log");
        writer.complete("$ echo kept > file");
        storeSecret(reeve, 0);

        disk.fill();
        assertThat(writer.post("$ echo refused").expectProblem(503, "disk_full")).contains("Free");
        assertThat(disk.start("run", "--session", "writer", "$ echo refused").finish().err())
            .contains("is full");
        int stored = storeSecretsUntilRefused(reeve);

        server.descendants("postgres", "temporal").forEach(ProcessHandle::destroyForcibly);
        Wait.until("PostgreSQL to be gone", () -> reeve.api().get("/secrets").status() != 200);
        reeve.api().get("/secrets").expectProblem(503, "disk_full");

        disk.free();
        Wait.until("Reeve to recover", reeve.api()::isHealthy);
        assertThat(reeve.api().list("/secrets")).hasSize(stored);
        card.approve();
        assertThat(parked.awaitAnswer(1)).containsOnlyOnce("once");
        assertThat(writer.complete("$ cat file")).contains("kept");
        assertThat(writer.events("message.received")).hasSize(2);

        disk.fill();
      }
      assertThat(disk.start("up").finish().err()).contains("is full");
      disk.free();
      try (var _ = disk.up()) {
        assertThat(writer.complete("$ cat file")).contains("kept");
        assertThat(parked.complete("$ cat log")).containsOnlyOnce("once");
      }
    }
  }

  private static Response storeSecret(Reeve reeve, int number) {
    return reeve
        .api()
        .post("/secrets", Map.of("name", "SECRET_" + number, "value", "dummy-value-".repeat(100)));
  }

  /** No look at the free space comes before these, so it is PostgreSQL that finds none. */
  private static int storeSecretsUntilRefused(Reeve reeve) {
    for (int stored = 1; ; stored++) {
      Response answer = storeSecret(reeve, stored);
      if (answer.status() >= 300) {
        answer.expectProblem(503, "disk_full");
        return stored;
      }
    }
  }
}
