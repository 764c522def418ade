package dev.reeve.e2e.bench;

import static dev.reeve.e2e.outside.Call.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * What snapshots add to a turn: the time of one that edits a file in a large repository, less that
 * of the same turn in a repository of one file.
 */
@Order(9)
@ExtendWith(Stand.Shared.class)
final class SnapshotBench {
  private static final int LATER_TURNS = 5;
  private static final int FILES_IN_DIRECTORY = 20;

  private record Times(double first, double later) {}

  @Test
  void run(Stand stand) throws IOException {
    stand.warmUp();
    var _ = measure(stand, 1);
    Times base = measure(stand, 1);
    for (int files : Measure.sizes(50, 5_000)) {
      Times times = measure(stand, files);
      Table.Column column = stand.table.at(files, "files of 2 KB");
      column.seconds("Snapshots add to the first turn", times.first() - base.first(), Goal.NONE);
      column.seconds("And to each later one", times.later() - base.later(), Goal.atMost(1));
    }
  }

  private static Times measure(Stand stand, int files) throws IOException {
    Session session = stand.session().in(repository(stand.reeve, files));
    return new Times(
        millis(stand, session), Measure.median(LATER_TURNS, () -> millis(stand, session)));
  }

  private static double millis(Stand stand, Session session) {
    Play edit = Play.of(1, () -> shell("echo more >> part0/package0/file0.txt"));
    return Measure.time(
        () -> assertThat(session.ask(stand.model.cue(edit)).list("changedFiles")).hasSize(1));
  }

  /** Each file is different, and about 2 KB. */
  static Path repository(Reeve reeve, int files) throws IOException {
    Path project = reeve.machine().newDirectory();
    for (int i = 0; i < files; i++) {
      int group = i / FILES_IN_DIRECTORY;
      Path directory =
          Files.createDirectories(project.resolve("part" + group / 50 + "/package" + group));
      Files.writeString(
          directory.resolve("file" + i + ".txt"), ("a line of file " + i + "\n").repeat(100));
    }
    String commit =
        """
        PATH=$REEVE_TOOLS/bin:$PATH; cd "$0"; git init -q; git -c core.bigFileThreshold=1 add .
        git -c user.name=Bench -c user.email=bench@example.org -c maintenance.auto=false commit -qm first
        git repack -qad
        """;
    reeve.machine().run("/bin/bash", "-ec", commit, project.toString()).expect(0);
    return project;
  }
}
