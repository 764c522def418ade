package dev.reeve.resource.brain;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.config.YamlValue;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads a role's {@code runner} setting. */
final class RunnerCommand {
  private static final Pattern SHELL_SYNTAX = Pattern.compile("[\"'\\\\|&;<>$`]");

  private RunnerCommand() {}

  /** The program and its arguments. Empty if the role has no runner and needs none. */
  static List<String> read(YamlValue.Fields role) {
    Optional<YamlValue> runtime = role.get("runtime").filter(RunnerCommand::namesRunner);
    Optional<YamlValue> command = role.get("runner");
    if (command.isEmpty() && runtime.isPresent()) {
      throw runtime
          .get()
          .error("name the program too, as in \"runner: bash /app/brain/runners/example.sh\".");
    }
    return command.map(RunnerCommand::words).orElse(List.of());
  }

  private static boolean namesRunner(YamlValue runtime) {
    return runtime.as(RuntimeChain::parse).links().stream()
        .anyMatch(link -> link.harness().equals("runner"));
  }

  private static List<String> words(YamlValue command) {
    if (command.isList()) {
      if (command.items().isEmpty()) {
        throw command.error("is empty. Name a program, or remove it.");
      }
      return command.items().stream().map(YamlValue::text).toList();
    }
    if (SHELL_SYNTAX.matcher(command.text()).find()) {
      throw command.error("no shell reads it. Write a list, as in [python3, \"my runner.py\"].");
    }
    return List.of(command.text().split("\\s+", -1));
  }
}
