package dev.reeve.resource.brain;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import java.util.SortedSet;
import java.util.TreeSet;

/**
 * The file beside a {@code SKILL.md} that names the only projects that have the skill. So the skill
 * stays as its author wrote it, and the list has the brain's history.
 */
public final class SkillProjects {
  public static final String FILE = ".projects";

  private SkillProjects() {}

  public static SortedSet<String> parse(String text) {
    return text.lines()
        .map(line -> line.replaceAll("\uFEFF|#.*", "").strip())
        .filter(line -> !line.isEmpty())
        .collect(toCollection(TreeSet::new));
  }

  public static String format(SortedSet<String> projects) {
    return projects.stream()
        .map(project -> project + "\n")
        .collect(joining("", "# Only these projects have this skill.\n", ""));
  }
}
