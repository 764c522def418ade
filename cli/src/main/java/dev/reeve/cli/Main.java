package dev.reeve.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code reeve} command. */
@Command(
    name = "reeve",
    description = "A governed runtime for AI agents that work unattended.",
    mixinStandardHelpOptions = true,
    version = "reeve 0.1.0",
    subcommands = {})
public final class Main {
  private Main() {}

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Main()).execute(arguments));
  }
}
