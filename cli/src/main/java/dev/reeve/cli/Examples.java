package dev.reeve.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Ends each command's help with the lines of examples.txt that use it. */
final class Examples {
  private Examples() {}

  static void addBelow(CommandLine parent) {
    for (CommandLine command : parent.getSubcommands().values()) {
      command.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_FOOTER, Examples::footer);
      addBelow(command);
    }
  }

  static List<String> all() {
    try (InputStream file = requireNonNull(Examples.class.getResourceAsStream("examples.txt"))) {
      return new String(file.readAllBytes(), UTF_8).lines().toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String footer(Help help) {
    String command = help.commandSpec().qualifiedName() + " ";
    String examples =
        all().stream()
            .filter(line -> (line + " ").contains(command))
            .map(line -> "  " + line + "\n")
            .collect(joining());
    return help.footer() + (examples.isEmpty() ? "" : "\nExamples:\n" + examples);
  }
}
