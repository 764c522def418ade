package dev.reeve.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("release")
@Tag("full")
class RetentionTest {
  @Test
  void whatIsOldGoesOnRequestAndThenByItself() throws IOException {
    try (var reeve = new Reeve()) {
      Errands.install(reeve);
      reeve
          .machine()
          .write(
              reeve.home().resolve("brain/scenarios/chore.yaml"),
              "steps: { sweep: { role: errands, prompt: '$ echo swept > floor' } }");
      Session idle = Errands.session(reeve, "idle");
      Session parked = Errands.session(reeve, "parked");
      Path copy = Files.createDirectories(reeve.home().resolve("revisions/runners.0123"));
      Files.setLastModifiedTime(copy, FileTime.fromMillis(0));
      reeve.configure("timing: { sweep: 1h }");
      try (var _ = reeve.up()) {
        idle.complete("$ seq 10000");
        parked.complete("$ seq 10000");
        parked.park("$ touch later");
        String run = reeve.api().post("/scenarios/chore/runs", Map.of()).expect(202).text("id");
        Wait.until("the run", () -> reeve.api().get("/runs/" + run).expect(200).has("endedAt"));

        assertThat(reeve.run("prune", "--sessions", "1ms", "--runs", "1ms", "--dry-run").expect(0))
            .containsPattern("sessions .* 1\n")
            .containsPattern("runs .* 1\n")
            .containsPattern("artifacts +kept");
        assertThat(reeve.run("prune", "--runs", "90").err()).contains("runs: expected a whole");
        assertThat(reeve.api().list("/sessions")).hasSize(3);

        reeve.run("prune", "--artifacts", "1ms", "--runs", "1ms").expect(0);
        assertThat(copy).doesNotExist();
        reeve.api().get("/runs/" + run).expect(404);
        Wait.until("its workspace", () -> Files.notExists(reeve.home().resolve("sessions/" + run)));
        assertThat(idle.complete("$ echo still here")).contains("still here");
        assertThat(reeve.api().list(idle.path() + "/artifacts")).isEmpty();
        String kept = reeve.api().list(parked.path() + "/artifacts").getFirst().text("id");
        assertThat(reeve.api().get("/artifacts/" + kept).body()).contains("\n5000\n");
        assertATrialOutlivesItsWorkspace(reeve);
      }

      reeve.configure("timing: { sweep: 500ms }\nretention: { sessions: 1s }");
      reeve.up();
      Wait.until("the idle session to go", () -> reeve.api().get(idle.path()).status() == 404);
      assertThat(parked.show().text("status")).isEqualTo("waiting");
    }
  }

  private static void assertATrialOutlivesItsWorkspace(Reeve reeve) {
    String manifest =
        """
        role: errands
        policy: { replicates: 1 }
        tasks:
          write: { prompt: "$ echo made > made.txt", check: test -s made.txt }
        """;
    Path file =
        reeve.machine().write(reeve.machine().newDirectory().resolve("tasks.yaml"), manifest);

    Json card = reeve.run("eval", file.toString(), "--json").json();
    Path workspace =
        reeve.home().resolve("sessions/" + reeve.api().list("/runs").getFirst().text("id"));
    reeve.run("prune").expect(0);
    assertThat(workspace).exists();

    reeve.run("prune", "--trial-workspaces", "1ms").expect(0);

    assertThat(workspace).doesNotExist();
    assertThat(reeve.api().get("/scorecards/" + card.text("id")).expect(200).text("verdict"))
        .isEqualTo("measured");
  }
}
