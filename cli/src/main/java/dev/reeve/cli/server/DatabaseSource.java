package dev.reeve.cli.server;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Remembers that a variable names the home's database. A shell without it would otherwise run or
 * back up the embedded one, which is empty or stale.
 */
record DatabaseSource(Host host) {
  private static final String VARIABLE = "REEVE_POSTGRES_URL";

  void require(Config.Servers servers) {
    if (servers.postgresUrl() == null && Files.exists(mark())) {
      throw Failure.invalid(
          "missing_variable",
          "This home's database is the one in %s, which is not set here. Set it, or REEVE_URL to reach an API. To use the embedded database instead, delete %s."
              .formatted(VARIABLE, mark()));
    }
  }

  /** Once the database has answered. */
  void remember() {
    try {
      if (host.env().getOrDefault(VARIABLE, "").isBlank()) {
        Files.deleteIfExists(mark());
      } else {
        Files.writeString(mark(), "");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Path mark() {
    return host.home().run().resolve("outside-database");
  }
}
