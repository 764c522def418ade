package dev.reeve.agent.context;

import com.google.common.base.CharMatcher;
import dev.reeve.resource.brain.Focus;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The catalog of the brain's and the workspace's skills, from which the model picks what to read.
 * Every harness gets this one, since a CLI's own would ignore the role's focus and run what a
 * skill's file says without asking.
 */
public final class Skills {
  private static final String FILE = "SKILL.md";
  private static final int MOST_SKILLS = 50;
  private static final int MOST_ENTRIES = 5_000;
  private static final int LONGEST_HEAD = 8 * 1024;
  private static final int LONGEST_TEXT = 64 * 1024;

  /**
   * A place that has skills.
   *
   * @param shownAs what stands before a path within it, in the jail
   */
  private record Shelf(
      String owner, WorkspaceText files, List<String> directories, String shownAs) {
    static Shelf ofBrain(Role role) {
      return new Shelf(
          "brain",
          new WorkspaceText(role.brain()),
          List.of("skills"),
          Focus.SKILLS.getParent() + "/");
    }

    static Shelf of(Workplace workplace) {
      return new Shelf(
          "workspace",
          new WorkspaceText(workplace.workspace()),
          List.of(".claude/skills", ".agents/skills"),
          "");
    }

    List<Folder> folders(Consumer<String> notices) {
      List<Folder> folders = new ArrayList<>();
      for (String directory : directories) {
        try {
          if (Files.isDirectory(files.workspace().resolve(directory))) {
            files.list(directory, MOST_ENTRIES).stream()
                .filter(CharMatcher.javaIsoControl()::matchesNoneOf)
                .forEach(name -> folders.add(new Folder(name, directory + "/" + name)));
          }
        } catch (IOException e) {
          notices.accept(shownAs + directory + " was left out: " + e.getMessage());
        }
      }
      return folders;
    }
  }

  private record Folder(String name, String path) {
    String file() {
      return path + "/" + FILE;
    }
  }

  private Skills() {}

  /** The names of the folders, in focus or not. */
  public static List<String> names(Role role, Workplace workplace) {
    return List.of(Shelf.ofBrain(role), Shelf.of(workplace)).stream()
        .flatMap(shelf -> shelf.folders(_ -> {}).stream())
        .map(Folder::name)
        .toList();
  }

  /** The folders of the brain that a jail of this role must not show. */
  public static List<Path> outOfFocus(Role role) {
    if (role.focus().equals(Focus.EVERYTHING)) {
      return List.of();
    }
    return Shelf.ofBrain(role).folders(_ -> {}).stream()
        .filter(folder -> !role.focus().includes(folder.name()))
        .map(folder -> role.brain().resolve(folder.path()))
        .filter(folder -> Files.isDirectory(folder) && !Files.isSymbolicLink(folder))
        .toList();
  }

  /** The sections of the prompt, each after an empty line. Empty if there are no skills. */
  static String catalog(Role role, Workplace workplace, Consumer<String> notices) {
    boolean canRead = role.hasTool("read_file") || role.hasTool("shell");
    if (!canRead && role.focus().equals(Focus.EVERYTHING)) {
      return "";
    }
    var sections = new StringBuilder();
    for (Shelf shelf : List.of(Shelf.ofBrain(role), Shelf.of(workplace))) {
      Map<Skill, String> entries = entries(shelf, role.focus(), canRead, notices);
      if (!entries.isEmpty()) {
        sections
            .append("\n\n# The %s's skills\n".formatted(shelf.owner()))
            .append(canRead ? "\nWhen one fits the task, read its file first.\n" : "");
        entries.values().forEach(entry -> sections.append('\n').append(entry));
      }
    }
    return sections.toString().stripTrailing();
  }

  /** A role that cannot read a skill's file is given its text. */
  private static Map<Skill, String> entries(
      Shelf shelf, Focus focus, boolean canRead, Consumer<String> notices) {
    Map<Skill, String> entries = new LinkedHashMap<>();
    for (Folder folder : shelf.folders(notices)) {
      String shown = shelf.shownAs() + folder.file();
      try {
        if (!focus.includes(folder.name())) {
          continue;
        }
        if (!shelf.files().hasFile(folder.file())) {
          if (shelf.files().hasFile(folder.path() + "/skill.md")) {
            notices.accept(shown + " was left out: the file's name must be in capitals.");
          }
          continue;
        }
        if (entries.size() == MOST_SKILLS) {
          notices.accept(
              "Only the first %d of the %s's skills are listed."
                  .formatted(MOST_SKILLS, shelf.owner()));
          break;
        }
        WorkspaceText.Start start =
            shelf.files().read(folder.file(), canRead ? LONGEST_HEAD : LONGEST_TEXT);
        if (start.text().isBlank()) {
          throw new IOException("it is empty.");
        }
        if (!canRead && !start.isWhole()) {
          notices.accept(
              "Only the first %d KiB of %s were read.".formatted(LONGEST_TEXT / 1024, shown));
        }
        Skill skill = Skill.parse(folder.name(), start.text());
        entries.putIfAbsent(
            skill,
            canRead
                ? "- %s (%s): %s".formatted(skill.name(), shown, skill.description())
                : "## %s\n\n%s\n".formatted(skill.name(), start.text().strip()));
      } catch (IOException | InvalidPathException e) {
        notices.accept(shown + " was left out: " + e.getMessage());
      }
    }
    return entries;
  }
}
