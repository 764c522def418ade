package dev.reeve.resource.brain;

import dev.reeve.base.failure.Failure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A pattern in the manner of .gitignore. What matches a directory matches all that is in it. */
public final class PathPattern {
  private static final Glob ANY_DEPTH = Glob.fileName("**");

  private final List<Glob> segments = new ArrayList<>();
  private final boolean absolute;

  private PathPattern(String text) {
    absolute = text.startsWith("/");
    int slash = text.indexOf('/');
    if ((slash < 0 || slash == text.length() - 1) && !absolute && !text.matches("\\./?")) {
      segments.add(ANY_DEPTH);
    }
    for (String name : text.split("/", -1)) {
      if (name.equals("..")) {
        throw invalid("a path cannot hold \"..\". Give an absolute one.");
      }
      if (!name.isEmpty() && !name.equals(".")) {
        segments.add(name.equals("**") ? ANY_DEPTH : Glob.fileName(name));
      }
    }
  }

  public static PathPattern parse(String text) {
    if (text.startsWith("!")) {
      throw invalid("there is no negation. Put a rule for the exception before this one.");
    }
    if (text.startsWith("~") || text.startsWith("$")) {
      throw invalid("a path is relative to the workspace, or absolute. ~ and $ are not expanded.");
    }
    if (text.matches(".*\\{.*,.*")) {
      throw invalid("braces are not expanded. Write one rule for each path.");
    }
    if (text.matches(".*\\\\[\\w.].*")) {
      throw invalid("separate directories with /.");
    }
    return new PathPattern(text);
  }

  /** The names along {@code path}, which starts from {@code base} unless it is absolute. */
  public static List<String> resolve(List<String> base, String path) {
    List<String> names = new ArrayList<>(path.startsWith("/") ? List.of() : base);
    for (String name : path.split("/", -1)) {
      if (name.equals("..")) {
        if (!names.isEmpty()) {
          names.removeLast();
        }
      } else if (!name.isEmpty() && !name.equals(".")) {
        names.add(name);
      }
    }
    return names;
  }

  /**
   * Both paths are lists of names from the root.
   *
   * @param broadly to take every reading of the pattern, as a rule that restricts should: {@code
   *     /secrets} as in .gitignore too, and {@code .env} outside the workspace too
   */
  public boolean matches(List<String> workspace, List<String> path, boolean broadly) {
    boolean inside =
        path.size() >= workspace.size() && path.subList(0, workspace.size()).equals(workspace);
    if (inside && (!absolute || broadly) && startsWith(path, workspace.size())) {
      return true;
    }
    boolean anywhere = !segments.isEmpty() && segments.getFirst().equals(ANY_DEPTH);
    return (absolute || (broadly && anywhere && !inside)) && startsWith(path, 0);
  }

  private boolean startsWith(List<String> path, int from) {
    // reached[i]: the segments so far can end just before the name at i.
    boolean[] reached = new boolean[path.size() + 1];
    reached[from] = true;
    int first = from;
    for (Glob segment : segments) {
      if (segment.equals(ANY_DEPTH)) {
        Arrays.fill(reached, first, reached.length, true);
        continue;
      }
      for (int i = path.size(); i > first; i--) {
        reached[i] = reached[i - 1] && segment.matches(path.get(i - 1));
      }
      do {
        first++;
      } while (first < reached.length && !reached[first]);
      if (first == reached.length) {
        return false;
      }
    }
    return true;
  }

  private static Failure invalid(String problem) {
    return Failure.invalid("invalid_pattern", problem);
  }
}
