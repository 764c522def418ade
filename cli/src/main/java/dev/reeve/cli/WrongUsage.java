package dev.reeve.cli;

import dev.reeve.base.config.Suggestion;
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
    String name = command.getCommandSpec().qualifiedName();
    boolean takesWords = !command.getCommandSpec().positionalParameters().isEmpty();
    boolean takesVerb = !takesWords && !command.getSubcommands().isEmpty();
    String extraWord =
        problem instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()
            ? unmatched.getUnmatched().getFirst()
            : null;
    if (takesVerb && extraWord != null) {
      err.println(
          "%s has no command \"%s\". %s"
              .formatted(
                  name, extraWord, Suggestion.among(extraWord, command.getSubcommands().keySet())));
      return ExitCode.USAGE;
    }
    err.println(command.getColorScheme().errorText(problem.getMessage()));
    if (takesVerb) {
      command.usage(err);
      return ExitCode.USAGE;
    }
    Help help = command.getHelp();
    err.print(help.synopsisHeading() + help.synopsis(help.synopsisHeadingLength()));
    if (takesWords && extraWord != null) {
      err.println("An argument of several words needs quotes.");
    }
    err.println("`" + name + " --help` says more.");
    return ExitCode.USAGE;
  }
}
