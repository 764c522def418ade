package dev.reeve.resource.brain;

import dev.reeve.base.config.YamlValue;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The only tools and skills that a role is offered. It narrows what the role has, and adds nothing.
 *
 * @param patterns names of tools and of skills' folders, in which {@code *} stands for any text
 * @param outer another focus that binds too, such as a parent's
 */
public record Focus(List<String> patterns, @Nullable Focus outer) {
  /** The focus of a role that has none. */
  public static final Focus EVERYTHING = new Focus(List.of("*"), null);

  /** Where a jail shows the brain's skills. */
  public static final Path SKILLS = Path.of("/app/brain/skills");

  private static final int MOST_PATTERNS = 500;
  private static final String MCP_PREFIX = "mcp__";

  /** Refuses a name that can only mean a tool which the role lacks. */
  static Focus read(YamlValue list, List<String> tools, List<String> servers) {
    List<YamlValue> items = list.notBlank().items();
    if (items.size() > MOST_PATTERNS) {
      throw list.error("a focus list has at most " + MOST_PATTERNS + " names.");
    }
    for (YamlValue item : items) {
      String name = item.text();
      if (!name.matches("[\\p{L}\\p{M}\\p{N}_.*-]{1,128}")) {
        throw item.error(
            "expected the name of one tool or skill, in which * stands for any text. Write"
                + " several as [read_file, release-notes].");
      }
      if (Role.BUILT_IN_TOOLS.contains(name) && !tools.contains(name)) {
        throw item.error("a focus adds nothing, and \"tools\" leaves out " + name + ".");
      }
      if (name.startsWith(MCP_PREFIX) && servers.stream().noneMatch(it -> reaches(name, it))) {
        throw item.error(
            "no server under \"mcp\" can have this tool. Write mcp__<server>__<tool>, or"
                + " mcp__<server>__* for all.");
      }
    }
    return new Focus(items.stream().map(YamlValue::text).distinct().toList(), null);
  }

  /** What is in both. */
  public Focus and(Focus other) {
    if (equals(EVERYTHING) || other.equals(EVERYTHING)) {
      return equals(EVERYTHING) ? other : this;
    }
    return new Focus(patterns, outer == null ? other : outer.and(other));
  }

  public boolean includes(String name) {
    return patterns.stream().anyMatch(pattern -> matches(pattern, name))
        && (outer == null || outer.includes(name));
  }

  /** Whether some tool of this server can be in focus. */
  public boolean includesServer(String server) {
    return patterns.stream().anyMatch(pattern -> reaches(pattern, server))
        && (outer == null || outer.includesServer(server));
  }

  /** Whether this path of a jail lies in one of the brain's skills that is out of focus. */
  public boolean hides(Path path) {
    return path.startsWith(SKILLS)
        && path.getNameCount() > SKILLS.getNameCount() + 1
        && !includes(path.getName(SKILLS.getNameCount()).toString());
  }

  /** The patterns that match none of these names. */
  public List<String> unmatchedBy(List<String> names) {
    return patterns.stream()
        .filter(pattern -> names.stream().noneMatch(name -> matches(pattern, name)))
        .toList();
  }

  private static boolean matches(String pattern, String name) {
    return pattern.equals("*")
        || (pattern.contains("*") ? Glob.stars(pattern).matches(name) : pattern.equals(name));
  }

  private static boolean reaches(String pattern, String server) {
    String prefix = MCP_PREFIX + server + "__";
    return !pattern.equals(prefix) && Glob.stars(pattern).overlaps(Glob.stars(prefix + "*"));
  }
}
