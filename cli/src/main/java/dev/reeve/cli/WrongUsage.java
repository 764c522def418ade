package dev.reeve.cli;

import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Help;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Says what is wrong with a command line, without burying that under a page of options. */
final class WrongUsage {
  private WrongUsage() {}

  static int explain(ParameterException problem, String[] arguments) {
    CommandLine command = problem.getCommandLine();
    PrintWriter err = command.getErr();
    err.println(command.getColorScheme().errorText(problem.getMessage()));
    if (UnmatchedArgumentException.printSuggestions(problem, err)) {
      return ExitCode.USAGE;
    }
    if (!command.getSubcommands().isEmpty()) {
      command.usage(err);
      return ExitCode.USAGE;
    }
    Help help = command.getHelp();
    err.print(help.synopsisHeading() + help.synopsis(help.synopsisHeadingLength()));
    if (problem instanceof UnmatchedArgumentException unmatched
        && !unmatched.isUnknownOption()
        && !command.getCommandSpec().positionalParameters().isEmpty()) {
      err.println("An argument of several words needs quotes.");
    }
    err.println("`" + command.getCommandSpec().qualifiedName() + " --help` says more.");
    return ExitCode.USAGE;
  }
}
