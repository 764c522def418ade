package dev.reeve.agent.build;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.failure.Failure;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The user's own settings, on the host. */
record UserHome(Map<String, String> environment) {
  Path path(String relative) {
    return Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")), relative);
  }

  /** Where the variable says, or else at this place in the home. */
  Path path(String variable, String otherwise) {
    return variable(variable).map(Path::of).orElseGet(() -> path(otherwise));
  }

  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  /**
   * Empty if there is no such file.
   *
   * @throws Failure if it is unreadable
   */
  String read(Path file) {
    return Files.isRegularFile(file)
        ? new TextFile(file.toString(), "unreadable_settings").read(file).orElse("")
        : "";
  }
}
