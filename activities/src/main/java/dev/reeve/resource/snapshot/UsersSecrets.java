package dev.reeve.resource.snapshot;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A secret that appears during a turn may be the user's, unless a file tool wrote it. */
record UsersSecrets(Snapshots snapshots, SecretFinder finder) {
  Span notedIn(Span span, Snapshot end, Timeline timeline)
      throws IOException, InterruptedException {
    return span.withSecrets(
        finder.among(
            snapshots.load(span.before()).pathsDifferingFrom(end).stream()
                .filter(path -> !timeline.written.contains(path) && !timeline.masked.contains(path))
                .toList()));
  }

  /** A span without an end counts up to now. */
  List<Span> notedInEndless(List<Span> spans, Snapshot now, Timeline timeline)
      throws IOException, InterruptedException {
    List<Span> noted = new ArrayList<>();
    for (Span span : spans) {
      noted.add(span.after() == null ? notedIn(span, now, timeline) : span);
    }
    return noted;
  }
}
