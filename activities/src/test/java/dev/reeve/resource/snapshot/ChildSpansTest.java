package dev.reeve.resource.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.record.journal.FileChange;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ChildSpansTest {
  @Test
  void childrenThatOverlapAreUndoneWithTheirParentButTheUsersEditsBetweenAreNot()
      throws IOException, InterruptedException {
    try (var bench = new Workbench()) {
      bench.run("echo old > shared");
      SessionSnapshots slow = bench.snapshots.of("slow", bench.workspace, SecretFinder.NONE);
      SessionSnapshots quick = bench.snapshots.of("quick", bench.workspace, SecretFinder.NONE);
      bench.session.include(1, "slow");
      slow.include(1, "quick");
      bench.turn("echo 1 > own");
      bench.run("echo mine > users");

      var _ = slow.begin(1);
      var _ = quick.begin(1);
      bench.run("echo draft > shared; echo 2 > quick");
      var _ = quick.rest(1);
      bench.run("echo final > shared");
      var _ = slow.rest(1);

      assertThat(bench.session.changedFiles(1).orElseThrow())
          .map(FileChange::path)
          .containsExactly("own", "quick", "shared");
      bench.undo(null, false);
      assertThat(bench.run("ls | xargs; cat shared")).isEqualTo("shared users\nold");
    }
  }
}
