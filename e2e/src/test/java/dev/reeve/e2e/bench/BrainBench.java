package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.bench.Goal.NONE;
import static dev.reeve.e2e.bench.Measure.sizes;
import static dev.reeve.e2e.bench.Measure.typical;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.work.UserRepository;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The sync to a remote on this machine, and what the brain's notes add to a turn. */
@Order(8)
@ExtendWith(Stand.Shared.class)
final class BrainBench {
  @Test
  void run(Stand stand) {
    stand.warmUp();
    Reeve reeve = stand.reeve;
    var brain = new UserRepository(reeve, reeve.home().resolve("brain"));
    Path remote = reeve.machine().newDirectory();
    brain.run("git init -q --bare %1$s; git remote add origin %1$s".formatted(remote));
    String role = stand.role(Stand.WIDE);
    int written = 0;
    for (int notes : sizes(20, 200)) {
      for (; written < notes; written++) {
        write(reeve, written);
      }
      Table.Column column = stand.table.at(notes, "notes");
      sync(reeve);
      column.millis("A sync with nothing new", typical(3, () -> sync(reeve)), NONE);
      column.millis(
          "A sync that pushes one edit",
          typical(
              3,
              () -> {
                write(reeve, 0);
                sync(reeve);
              }),
          NONE);
      column.millis(
          "A new session's turn of one call",
          typical(9, () -> stand.play(reeve.session(role), Play.of(1, Stand::effect))),
          NONE);
    }
    assertThat(brain.run("git -C %s log --all --format= --name-only".formatted(remote)))
        .contains("note" + (written - 1) + ".md");
    brain.run("git remote remove origin; rm -r knowledge/topic*");
    sync(reeve);
  }

  private static void write(Reeve reeve, int note) {
    reeve
        .machine()
        .write(
            reeve.home().resolve("brain/knowledge/topic%d/note%d.md".formatted(note % 20, note)),
            (unique("What was learnt") + "\n").repeat(40));
  }

  private static void sync(Reeve reeve) {
    Json status = reeve.api().post("/brain/sync", Map.of()).expect(200);
    assertThat(status.has("problem")).as("%s", status).isFalse();
  }
}
