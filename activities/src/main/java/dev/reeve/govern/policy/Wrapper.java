package dev.reeve.govern.policy;

import static java.util.Map.entry;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A program that runs the command in its arguments.
 *
 * @param transparent whether it adds no authority or effect, so that it needs no allow of its own
 * @param operands how many words stand between its options and the command
 * @param valued the options that take a value, each as its letter, a space and its long name
 */
record Wrapper(boolean transparent, int operands, List<String> valued) {
  private static final Map<String, Wrapper> KNOWN =
      Map.ofEntries(
          entry("builtin", transparent(0)),
          entry("command", transparent(0)),
          entry("exec", transparent(0, "a")),
          entry("env", transparent(0, "u unset", "C chdir", "S split-string", "a argv0")),
          entry("nice", transparent(0, "n adjustment")),
          entry("nohup", transparent(0)),
          entry("stdbuf", transparent(0, "i input", "o output", "e error")),
          entry("timeout", transparent(1, "s signal", "k kill-after")),
          entry("time", opaque(0, "f format", "o output")),
          entry("busybox", opaque(0)),
          entry("chroot", opaque(1)),
          entry("chrt", opaque(1)),
          entry("doas", opaque(0, "u", "C")),
          entry("flock", opaque(1, "w timeout", "E conflict-exit-code")),
          entry("ionice", opaque(0, "c class", "n classdata")),
          entry("setsid", opaque(0)),
          entry("strace", opaque(0, "e", "o output", "p attach", "s string-limit")),
          entry("taskset", opaque(1)),
          entry("watch", opaque(0, "n interval")),
          entry(
              "sudo",
              opaque(
                  0,
                  "u user",
                  "g group",
                  "C close-from",
                  "D chdir",
                  "h host",
                  "p prompt",
                  "R chroot",
                  "r role",
                  "t type",
                  "T command-timeout",
                  "U other-user")),
          entry(
              "xargs",
              opaque(
                  0,
                  "a arg-file",
                  "d delimiter",
                  "E",
                  "I",
                  "L",
                  "n max-args",
                  "P max-procs",
                  "s max-chars")));

  /**
   * The wrapper's arguments, taken apart.
   *
   * @param options by letter where they have one. One without a value has an empty one
   * @param obscure whether a word before the command may stand for several
   */
  record Call(
      Map<String, Word> options, List<Word> assignments, List<Word> command, boolean obscure) {}

  static @Nullable Wrapper named(String program) {
    return KNOWN.get(program);
  }

  Call split(List<Word> arguments) {
    Map<String, Word> options = new HashMap<>();
    int at = 0;
    while (at < arguments.size() && arguments.get(at).text().startsWith("-")) {
      String option = arguments.get(at++).text();
      if (option.equals("--")) {
        break;
      }
      String wantsValue =
          option.startsWith("--") ? readLong(option, options) : readShort(option, options);
      if (wantsValue != null && at < arguments.size()) {
        options.put(wantsValue, arguments.get(at++));
      }
    }
    at = Math.min(at + operands, arguments.size());

    List<Word> assignments = new ArrayList<>();
    while (at < arguments.size() && arguments.get(at).text().indexOf('=') > 0) {
      assignments.add(arguments.get(at++));
    }
    boolean obscure = arguments.subList(0, at).stream().anyMatch(Word::isMany);
    return new Call(options, assignments, arguments.subList(at, arguments.size()), obscure);
  }

  /** Returns the letter of an option whose value is the next word. Long names may be shortened. */
  private @Nullable String readLong(String option, Map<String, Word> options) {
    String[] parts = option.substring(2).split("=", 2);
    String letter =
        valued.stream()
            .filter(known -> known.startsWith(parts[0], 2))
            .map(known -> known.substring(0, 1))
            .findFirst()
            .orElse(null);
    options.put(letter == null ? parts[0] : letter, Word.of(parts.length > 1 ? parts[1] : ""));
    return parts.length > 1 ? null : letter;
  }

  private @Nullable String readShort(String group, Map<String, Word> options) {
    for (int i = 1; i < group.length(); i++) {
      String letter = group.substring(i, i + 1);
      if (valued.stream().anyMatch(known -> known.startsWith(letter))) {
        options.put(letter, Word.of(group.substring(i + 1)));
        return i + 1 == group.length() ? letter : null;
      }
      options.put(letter, Word.of(""));
    }
    return null;
  }

  private static Wrapper transparent(int operands, String... valued) {
    return new Wrapper(true, operands, List.of(valued));
  }

  private static Wrapper opaque(int operands, String... valued) {
    return new Wrapper(false, operands, List.of(valued));
  }
}
