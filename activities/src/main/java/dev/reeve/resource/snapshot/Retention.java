package dev.reeve.resource.snapshot;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Forgets the spans that are too old, or the oldest of too many, and deletes what only they hold.
 */
final class Retention {
  static final Duration KEPT_FOR = Duration.ofDays(30);
  static final long MOST_BYTES = 50L << 30;
  private static final Duration INTERVAL = Duration.ofHours(1);

  private final Path root;
  private final ContentStore store;
  private final long mostBytes;

  Retention(Path root, ContentStore store, long mostBytes) {
    this.root = root;
    this.store = store;
    this.mostBytes = mostBytes;
  }

  void applyIfDue(Instant now) throws IOException {
    Path stamp = root.resolve("tidied");
    if (Files.exists(stamp)
        && Files.getLastModifiedTime(stamp).toInstant().plus(INTERVAL).isAfter(now)) {
      return;
    }
    try (Handle lock = Handle.open(root)) {
      if (lock.tryLock(true)) {
        Files.setLastModifiedTime(Files.write(stamp, new byte[0]), FileTime.from(now));
        apply(now);
      }
    }
  }

  void apply(Instant now) throws IOException {
    Map<Path, Timeline> timelines = new HashMap<>();
    for (Path file : list("sessions")) {
      if (file.toString().endsWith(".json")) {
        timelines.put(file, DurableFiles.read(file, Timeline.class).orElseThrow());
      }
    }
    var live = new Reach(store);
    Set<Span> expired = new HashSet<>();
    for (Span span :
        timelines.values().stream()
            .flatMap(timeline -> timeline.spans.stream())
            .sorted(Comparator.comparing(Span::at).reversed())
            .toList()) {
      if (!span.open() && (live.bytes() > mostBytes || span.at().plus(KEPT_FOR).isBefore(now))) {
        expired.add(span);
      } else {
        live.add(span.before());
        live.add(span.after());
      }
    }
    timelines.forEach((file, timeline) -> forget(file, timeline, expired));
    for (Path workspace : list("workspaces")) {
      StatCache.dropUnless(workspace.resolve("stats"), live.visited());
    }
    store.keepOnly(live.objects());
  }

  private static void forget(Path file, Timeline timeline, Set<Span> expired) {
    for (Span span : timeline.spans) {
      if (expired.contains(span)) {
        timeline.expired = Math.max(timeline.expired, span.turn());
      }
    }
    if (timeline.spans.removeIf(expired::contains)) {
      DurableFiles.write(file, timeline);
    }
  }

  private List<Path> list(String directory) throws IOException {
    return MoreFiles.listFiles(Files.createDirectories(root.resolve(directory)));
  }
}
