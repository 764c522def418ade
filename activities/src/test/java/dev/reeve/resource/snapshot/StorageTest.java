package dev.reeve.resource.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.blob.Digests;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StorageTest {
  @Test
  void anEditThatKeepsSizeAndTimeIsSeenThroughTheStatCache() throws Exception {
    try (var bench = new Workbench(Duration.ofHours(1))) {
      bench.run("echo old > a; touch -d 2020-01-01 a; sleep 0.02");

      assertThat(bench.turn("echo new > a; touch -d 2020-01-01 a")).containsExactly("MODIFIED a");
    }
  }

  @Test
  void aFileChangedWithinATickOfTheScanIsNotCached(@TempDir Path directory) throws Exception {
    Instant now = Instant.ofEpochSecond(1_000);
    var fresh = new Handle.Status(Entry.Kind.FILE, 0644, 1, 4, 0, 999_000_000_000L);
    var settled = new Handle.Status(Entry.Kind.FILE, 0644, 2, 4, 0, 990_000_000_000L);
    var cache = new StatCache(directory.resolve("stats"), now);
    cache.learn("fresh", fresh, "x");
    cache.learn("settled", settled, "y");
    cache.save("snapshot");

    var next = new StatCache(directory.resolve("stats"), now);

    assertThat(next.digest("fresh", fresh)).isNull();
    assertThat(next.digest("settled", settled)).isEqualTo("y");
  }

  @Test
  void anotherSessionStoresNothingAgain() throws Exception {
    try (var bench = new Workbench()) {
      bench.turn("head -c 3M /dev/urandom > big; seq 9 > small");
      String stored = bench.run("find ../store/objects | sort");

      var _ = bench.snapshots.of("b", bench.workspace, SecretFinder.NONE).begin(1);

      assertThat(bench.run("find ../store/objects | sort")).isEqualTo(stored);
    }
  }

  @Test
  void retentionDropsTheOldestPastItsSizeAndAllPastItsAge() throws Exception {
    try (var bench = new Workbench(Duration.ofHours(1))) {
      bench.run("echo zero > a; echo same > b");
      bench.turn("echo one! > a");
      bench.turn("echo second > a");

      new Retention(bench.store, bench.snapshots.store, 1).apply(Instant.now());

      assertThat(bench.snapshots.store.path(Digests.of("zero\n"))).doesNotExist();
      assertThatThrownBy(() -> bench.undo(1, false)).hasMessageContaining("past their retention");
      bench.undo(2, false);
      assertThat(bench.run("cat a")).isEqualTo("one!");

      new Retention(bench.store, bench.snapshots.store, Long.MAX_VALUE)
          .apply(Instant.now().plus(Duration.ofDays(31)));

      assertThat(bench.run("find ../store/objects -type f")).isEmpty();
      bench.turn("rm b");
      bench.undo(null, false);
      assertThat(bench.run("cat b")).isEqualTo("same");
    }
  }
}
