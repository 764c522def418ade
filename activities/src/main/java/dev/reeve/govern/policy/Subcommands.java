package dev.reeve.govern.policy;

import dev.reeve.resource.brain.Glob;
import java.util.List;
import java.util.Set;

/** Where well-known programs take their subcommand, so that "git stash push" is no "git push". */
final class Subcommands {
  private static final Set<String> TAKE_A_VALUE =
      Set.of(
          "-C",
          "-c",
          "-n",
          "-R",
          "--git-dir",
          "--work-tree",
          "--namespace",
          "--config-env",
          "--attr-source",
          "--prefix",
          "--repo",
          "--context");

  private Subcommands() {}

  /** How many of the program's first words name a subcommand. Zero if that is not known. */
  static int depth(String program) {
    return switch (program) {
      case "git", "npm", "cargo", "go", "pip", "pip3", "kubectl", "helm", "terraform" -> 1;
      case "gh", "glab", "aws" -> 2;
      default -> 0;
    };
  }

  /** The index of the next subcommand if it fits {@code name}, or else the number of arguments. */
  static int find(String program, Glob name, List<Word> arguments, int from, Match least) {
    String option = "";
    for (int at = from; at < arguments.size(); at++) {
      Word word = arguments.get(at);
      boolean isValue = TAKE_A_VALUE.contains(option);
      boolean git = program.equals("git");
      boolean skipped = isValue && !word.isMany() && (git || !word.isLiteral());
      if (!skipped && word.fits(name, least)) {
        return at;
      }
      // All of git's options that take a value are listed. Of other programs', any may.
      boolean mayBeValue = isValue || (!git && !option.isEmpty() && !option.contains("="));
      boolean isOption = Options.isOption(word.text()) || word.text().matches("--|\\+.*");
      if (!isOption && !mayBeValue) {
        break;
      }
      option = isOption && !skipped ? word.text() : "";
    }
    return arguments.size();
  }
}
