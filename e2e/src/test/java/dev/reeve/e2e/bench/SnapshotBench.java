package dev.reeve.e2e.bench;

import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Prints what snapshots add to a turn: the time through REST of a turn that edits one file in a
 * large repository, less that of the same turn in a repository of one file. The property {@code
 * files} sets the size.
 */
final class SnapshotBench {
  private static final int LATER_TURNS = 9;
  private static final int FILES_IN_DIRECTORY = 20;

  private record Times(double first, double laterMedian, double laterWorst) {}

  @Test
  void run() throws IOException {
    int files = Integer.getInteger("files", 50_000);

    try (var reeve = new Reeve()) {
      Path small = repository(reeve, 1);
      Path large = repository(reeve, files);
      reeve.up();
      var _ = measure(reeve, repository(reeve, 1));
      Times base = measure(reeve, small);
      Times times = measure(reeve, large);
      System.out.printf(
          "A turn on one file takes %.0f ms. On %,d files it adds:%n", base.laterMedian(), files);
      System.out.printf("  first turn   %.0f ms%n", times.first() - base.first());
      System.out.printf(
          "  later turns  %.0f ms (median of %d), %.0f ms (worst)%n",
          times.laterMedian() - base.laterMedian(),
          LATER_TURNS,
          times.laterWorst() - base.laterMedian());
    }
  }

  private static Times measure(Reeve reeve, Path project) {
    Reply edit = calls(shell("echo more >> part0/package0/file0.txt"));
    Script script = reeve.provider().script(prompt -> prompt.step() % 2 == 0 ? edit : say("Done."));
    Session session = reeve.session(script, "profile: autonomous").in(project);
    double first = millis(session);
    List<Double> later =
        Stream.generate(() -> millis(session)).limit(LATER_TURNS).sorted().toList();
    return new Times(first, later.get(LATER_TURNS / 2), later.getLast());
  }

  private static double millis(Session session) {
    long began = System.nanoTime();
    var result = session.ask("Edit.");
    double took = (System.nanoTime() - began) / 1e6;
    assertThat(result.list("changedFiles")).as("%s", result).hasSize(1);
    return took;
  }

  /** Each file is different, and about 2 KB. */
  private static Path repository(Reeve reeve, int files) throws IOException {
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
