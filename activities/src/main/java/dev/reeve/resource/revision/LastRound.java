package dev.reeve.resource.revision;

import dev.reeve.resource.snapshot.DurableFiles;
import java.nio.file.Path;
import java.util.Optional;

/** How the sync's last round went, in a file that every process of the home can read. */
public record LastRound(Repository repository) {
  public Optional<Sync.Status> read() {
    return DurableFiles.read(file(), Sync.Status.class);
  }

  void write(Sync.Status status) {
    DurableFiles.write(file(), status);
  }

  private Path file() {
    return repository.own("state").resolve("status.json");
  }
}
