package dev.reeve.govern.policy;

import static java.util.stream.Collectors.joining;

import dev.reeve.govern.policy.Part.Kind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** Lists all that a command line runs, looking through the programs that run other commands. */
final class Parts {
  private static final int LONGEST_COMMAND = 1 << 20;
  private static final int MAX_CHARACTERS_PARSED = 4 * LONGEST_COMMAND;
  private static final int MAX_WORDS = 100_000;
  private static final Set<String> FIND_ACTIONS = Set.of("-exec", "-execdir", "-ok", "-okdir");
  private static final Set<String> SHELL_OPTIONS_WITH_VALUE = Set.of("--rcfile", "--init-file");

  private final List<Part> parts = new ArrayList<>();
  private int wordsSeen;
  private long charactersSeen;

  private Parts() {}

  /** Never empty, so that a rule on the tool alone has something to match. */
  static List<Part> of(String commandLine) {
    Parts all = new Parts();
    if (commandLine.length() > LONGEST_COMMAND) {
      all.unparsed("it is longer than " + LONGEST_COMMAND + " characters");
    } else {
      all.script(SimpleCommand.EMPTY, commandLine, 0);
    }
    if (all.parts.stream().allMatch(part -> part.kind() == Kind.TRANSPARENT)) {
      all.parts.add(Part.EMPTY);
    }
    return all.parts;
  }

  private void script(SimpleCommand runner, String source, int depth) {
    charactersSeen += source.length();
    if (charactersSeen > MAX_CHARACTERS_PARSED) {
      unparsed("the scripts nested in it are too long");
      return;
    }
    if (source.indexOf(Word.UNKNOWN) >= 0) {
      add(Kind.UNKNOWN, runner);
    }
    try {
      ShellParser.parse(source, command -> command(command, depth));
    } catch (Unparsable e) {
      unparsed(e.problem());
    }
  }

  private void command(SimpleCommand command, int depth) {
    wordsSeen += 1 + command.words().size() + command.files().size() + command.assignments().size();
    if (depth > ShellParser.MAX_NESTING || wordsSeen > MAX_WORDS) {
      throw new Unparsable("it has too many words, or is nested too deep");
    }
    if (command.words().isEmpty()) {
      boolean inert = command.assignments().isEmpty() && !command.writesFile();
      add(inert ? Kind.TRANSPARENT : Kind.PLAIN, command);
      return;
    }
    Word program = command.words().getFirst();
    if (program.isMany() || program.baseName().indexOf(Word.UNKNOWN) >= 0) {
      add(Kind.UNKNOWN, command);
      return;
    }
    List<Word> arguments = command.words().subList(1, command.words().size());
    Wrapper wrapper = Wrapper.named(program.baseName());
    if (wrapper != null) {
      wrapped(command, wrapper, wrapper.split(arguments), depth + 1);
    } else {
      program(command, program.baseName(), arguments, depth + 1);
    }
  }

  private void program(SimpleCommand command, String name, List<Word> arguments, int depth) {
    switch (name) {
      case "sh", "bash", "dash", "ash", "ksh", "zsh" -> shell(command, arguments, depth);
      case "eval" -> {
        addRunner(command, true);
        script(command, joined(withoutDashes(arguments)), depth);
      }
      case "trap" -> {
        add(Kind.PLAIN, command);
        withoutDashes(arguments).stream()
            .limit(1)
            .filter(handler -> !handler.text().startsWith("-"))
            .forEach(handler -> script(command, handler.shape(), depth));
      }
      case "alias" -> {
        add(Kind.PLAIN, command);
        for (Word alias : arguments) {
          script(command, alias.shape().substring(alias.shape().indexOf('=') + 1) + " $@", depth);
        }
      }
      case "source", "." -> {
        add(Kind.PLAIN, command);
        withoutDashes(arguments).stream()
            .limit(1)
            .filter(Parts::isStream)
            .forEach(_ -> add(Kind.UNKNOWN, command));
      }
      case "su", "runuser" -> {
        add(Kind.PLAIN, command);
        add(Kind.UNKNOWN, command);
        arguments.stream()
            .dropWhile(word -> !word.text().equals("-c"))
            .skip(1)
            .limit(1)
            .forEach(script -> script(command, script.shape(), depth));
      }
      case "find" -> find(command, arguments, depth);
      default -> add(Kind.PLAIN, command);
    }
  }

  private void wrapped(SimpleCommand command, Wrapper wrapper, Wrapper.Call call, int depth) {
    String name = command.words().getFirst().baseName();
    List<Word> inner = call.command();
    boolean looksUp =
        name.equals("command")
            && (call.options().containsKey("v") || call.options().containsKey("V"));
    addRunner(command, wrapper.transparent() && !inner.isEmpty() && !looksUp);
    boolean startsShell =
        name.equals("sudo") && (call.options().containsKey("s") || call.options().containsKey("i"));
    if (call.obscure() || (startsShell && inner.isEmpty())) {
      add(Kind.UNKNOWN, command);
    }
    Word splitString = name.equals("env") ? call.options().get("S") : null;
    if (splitString != null) {
      script(command, "env " + splitString.shape() + " " + joined(inner), depth);
    } else if (inner.isEmpty() || looksUp) {
      return;
    } else if (name.equals("watch")) {
      script(command, joined(inner), depth);
    } else if (name.equals("flock") && inner.getFirst().text().matches("-c|--command")) {
      script(command, joined(inner.subList(1, inner.size())), depth);
    } else {
      List<Word> words = name.equals("xargs") ? withInput(call) : inner;
      command(command.running(call.assignments(), words), depth);
    }
  }

  /** The command of xargs, with the words that it reads. */
  private static List<Word> withInput(Wrapper.Call xargs) {
    for (String option : List.of("I", "i", "replace")) {
      Word given = xargs.options().get(option);
      if (given != null) {
        String placeholder = given.text().isEmpty() ? "{}" : given.text();
        return xargs.command().stream().map(word -> word.replace(placeholder, "\0")).toList();
      }
    }
    List<Word> words = new ArrayList<>(xargs.command());
    words.add(Word.ANY_WORDS);
    return Collections.unmodifiableList(words);
  }

  private void shell(SimpleCommand command, List<Word> arguments, int depth) {
    boolean fromArgument = false;
    boolean fromInput = false;
    int at = 0;
    while (at < arguments.size() && arguments.get(at).shape().matches("[-+][\\w-]*")) {
      String option = arguments.get(at++).text();
      if (option.equals("--version") || option.equals("--help")) {
        add(Kind.PLAIN, command);
        return;
      }
      String letters = option.startsWith("--") ? "" : option;
      fromArgument |= letters.contains("c");
      fromInput |= letters.contains("s");
      at += SHELL_OPTIONS_WITH_VALUE.contains(option) || letters.matches(".*[oO].*") ? 1 : 0;
    }
    Word operand = at < arguments.size() ? arguments.get(at) : null;
    if (operand != null && fromArgument) {
      addRunner(command, true);
      script(command, operand.shape(), depth);
    } else if (operand == null || fromInput || isStream(operand)) {
      Word input = operand == null || fromInput ? command.input() : null;
      addRunner(command, input != null);
      if (input == null) {
        add(Kind.UNKNOWN, command);
      } else {
        script(command, input.text(), depth);
      }
    } else {
      add(Kind.PLAIN, command);
      boolean mayBeOption = operand.text().startsWith("\0") || operand.text().startsWith("-");
      if (mayBeOption && (operand.isMany() || at + 1 < arguments.size())) {
        add(Kind.UNKNOWN, command);
      }
    }
  }

  private void find(SimpleCommand command, List<Word> arguments, int depth) {
    add(Kind.PLAIN, command);
    // What find puts in place of {} starts with a starting point, so it is never an option.
    // One character shows that, and cannot make the words grow.
    boolean oneStart = arguments.size() > 1 && arguments.get(1).text().startsWith("-");
    String start = oneStart ? arguments.getFirst().shape() : "-";
    String found =
        (start.isEmpty() || start.startsWith("-") ? "" : start.substring(0, 1)) + Word.UNKNOWN;
    List<Word> inner = null;
    for (Word word : arguments) {
      if (inner == null) {
        inner = FIND_ACTIONS.contains(word.text()) ? new ArrayList<>() : null;
      } else if (word.text().equals(";")
          || (word.text().equals("+")
              && !inner.isEmpty()
              && inner.getLast().text().equals(found))) {
        command(command.running(List.of(), inner), depth);
        inner = null;
      } else {
        inner.add(word.replace("{}", found));
      }
    }
    if (inner != null) {
      command(command.running(List.of(), inner), depth);
    }
  }

  /** A program from elsewhere than the PATH, or with variables set for it, may do anything. */
  private void addRunner(SimpleCommand command, boolean transparent) {
    boolean unchanged =
        command.assignments().isEmpty()
            && !command.writesFile()
            && !command.words().getFirst().text().contains("/");
    add(transparent && unchanged ? Kind.TRANSPARENT : Kind.PLAIN, command);
  }

  private void add(Kind kind, SimpleCommand command) {
    parts.add(new Part(kind, command, ""));
  }

  private void unparsed(String problem) {
    parts.add(new Part(Kind.UNPARSED, SimpleCommand.EMPTY, problem));
  }

  private static boolean isStream(Word file) {
    return file.text().startsWith("/dev/") || file.text().startsWith("/proc/");
  }

  private static List<Word> withoutDashes(List<Word> words) {
    return !words.isEmpty() && words.getFirst().text().equals("--")
        ? words.subList(1, words.size())
        : words;
  }

  private static String joined(List<Word> words) {
    return words.stream().map(Word::shape).collect(joining(" "));
  }
}
