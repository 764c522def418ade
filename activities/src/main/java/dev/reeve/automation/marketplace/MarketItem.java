package dev.reeve.automation.marketplace;

import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.resource.revision.Commits;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Files of a brain, as they were published. Its id follows from them.
 *
 * @param path what was published, within a brain
 */
public record MarketItem(
    String id, Kind kind, String name, String path, String description, State state) {
  static final Pattern ID = Pattern.compile("[A-Za-z0-9][\\w.-]{0,63}-[0-9a-f]{16}");

  private static final Pattern PATH =
      Pattern.compile("(\\w+)/(?:\\w[\\w.-]*/)*([A-Za-z0-9][\\w.-]{0,63})");
  private static final Map<String, Kind> FOLDERS =
      Map.of(
          "skills", Kind.SKILL,
          "roles", Kind.ROLE,
          "runners", Kind.RUNNER,
          "scenarios", Kind.SCENARIO,
          "knowledge", Kind.KNOWLEDGE);

  /** The folder of the brain that it is from. */
  public enum Kind {
    SKILL,
    ROLE,
    RUNNER,
    SCENARIO,
    KNOWLEDGE
  }

  /** How far it is trusted. */
  public enum State {
    EXPERIMENTAL,
    PROVEN,
    DEPRECATED,
    QUARANTINED;

    boolean mayBecome(State next) {
      return this == next
          || switch (this) {
            case EXPERIMENTAL, DEPRECATED -> true;
            case PROVEN -> next != EXPERIMENTAL;
            case QUARANTINED -> false;
          };
    }
  }

  static MarketItem of(String path, String description, SortedMap<String, Commits.File> files) {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()
        || !FOLDERS.containsKey(parts.group(1))
        || (path.startsWith("skills/") && !files.containsKey(path + "/SKILL.md"))) {
      throw Failure.invalid(
          "invalid_item",
          "An item is a committed skills/NAME, or a path in roles, runners, scenarios or knowledge.");
    }
    String name = parts.group(2).replaceFirst("\\.\\w+$", "");
    List<List<?>> content =
        files.entrySet().stream()
            .<List<?>>map(
                it -> List.of(it.getKey(), it.getValue().executable(), it.getValue().text()))
            .toList();
    String id = name + "-" + Digests.of(Json.write(content)).substring(0, 16);
    Kind kind = FOLDERS.getOrDefault(parts.group(1), Kind.SKILL);
    return new MarketItem(id, kind, name, path, description, State.EXPERIMENTAL);
  }

  /** A skill's list of projects is each brain's own. */
  static boolean belongs(String file, String path) {
    return (file + "/").startsWith(path + "/") && !file.equals(path + "/.projects");
  }

  MarketItem in(State next) {
    return new MarketItem(id, kind, name, path, description, next);
  }
}
