package dev.reeve.agent.context;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The catalog of a repository's skills, from which the model picks what to read. */
final class Skills {
  private static final List<String> DIRECTORIES = List.of(".claude/skills", ".agents/skills");
  private static final int MOST_SKILLS = 50;
  private static final int MOST_ENTRIES = 500;
  private static final int LONGEST_HEAD = 8 * 1024;
  private static final int LONGEST_NAME = 64;
  private static final int LONGEST_DESCRIPTION = 400;
  private static final CharMatcher BLANK =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

  record Skill(String name, String description) {
    /** Reads line by line, since many of these files are not valid YAML and still meant well. */
    static Skill parse(String directory, String text) {
      List<String> lines = text.strip().lines().toList();
      boolean hasFrontMatter = !lines.isEmpty() && lines.getFirst().strip().equals("---");
      List<String> front =
          hasFrontMatter
              ? lines.stream().skip(1).takeWhile(line -> !line.strip().equals("---")).toList()
              : List.of();
      String name = field(front, "name");
      String description = field(front, "description");
      if (description.isEmpty()) {
        description =
            lines.stream()
                .skip(hasFrontMatter ? front.size() + 2 : 0)
                .filter(line -> !line.isBlank())
                .findFirst()
                .orElse("");
      }
      return new Skill(
          oneLine(name.isEmpty() ? directory : name, LONGEST_NAME),
          oneLine(description, LONGEST_DESCRIPTION));
    }

    private static String field(List<String> front, String key) {
      List<String> rest = front.stream().dropWhile(line -> !line.startsWith(key + ":")).toList();
      if (rest.isEmpty()) {
        return "";
      }
      String first = rest.getFirst().substring(key.length() + 1).strip();
      String continued =
          rest.stream()
              .skip(1)
              .takeWhile(line -> line.isEmpty() || BLANK.matches(line.charAt(0)))
              .collect(joining(" "));
      String value = (first.replaceFirst("^[|>][+-]?$", "") + " " + continued).strip();
      return value.matches("\".*\"|'.*'") ? value.substring(1, value.length() - 1) : value;
    }

    private static String oneLine(String text, int longest) {
      String cut = Ascii.truncate(BLANK.trimAndCollapseFrom(text, ' '), longest, "...");
      return cut.replaceAll("\\p{Cs}", "");
    }
  }

  private Skills() {}

  /** Empty if there are none. */
  static String catalog(WorkspaceText workspace, Consumer<String> notices) {
    Map<Skill, String> paths = new LinkedHashMap<>();
    for (String directory : DIRECTORIES) {
      try {
        if (Files.isDirectory(workspace.workspace().resolve(directory))) {
          for (String name : workspace.list(directory, MOST_ENTRIES)) {
            add(workspace, directory, name, paths, notices);
          }
        }
      } catch (IOException e) {
        notices.accept(directory + " was left out: " + e.getMessage());
      }
    }
    if (paths.size() > MOST_SKILLS) {
      notices.accept("Only the first " + MOST_SKILLS + " of the workspace's skills are listed.");
    }
    return paths.entrySet().stream()
        .limit(MOST_SKILLS)
        .map(
            it ->
                "- %s (%s): %s".formatted(it.getKey().name, it.getValue(), it.getKey().description))
        .collect(joining("\n"));
  }

  private static void add(
      WorkspaceText workspace,
      String directory,
      String name,
      Map<Skill, String> paths,
      Consumer<String> notices) {
    String path = directory + "/" + name + "/SKILL.md";
    try {
      if (paths.size() <= MOST_SKILLS
          && CharMatcher.javaIsoControl().matchesNoneOf(name)
          && workspace.hasFile(path)) {
        paths.putIfAbsent(Skill.parse(name, workspace.read(path, LONGEST_HEAD).text()), path);
      }
    } catch (IOException | InvalidPathException e) {
      notices.accept(path + " was left out: " + e.getMessage());
    }
  }
}
