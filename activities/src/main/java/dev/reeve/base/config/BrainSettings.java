package dev.reeve.base.config;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * The {@code brain} section of reeve.yaml.
 *
 * @param pushSurface the directories of the brain that live agents write, none within another
 */
public record BrainSettings(List<String> pushSurface) {
  public static final BrainSettings DEFAULT = new BrainSettings(List.of("memory", "knowledge"));

  /** What grants an agent authority, or grades it. */
  public static final List<String> PROTECTED =
      List.of("roles", "runners", "scenarios", "constitution");

  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,63}");
  private static final int MOST_ENTRIES = 32;

  static BrainSettings read(YamlValue section) {
    return section
        .fields("push-surface")
        .get("push-surface")
        .map(list -> new BrainSettings(surface(list.notBlank())))
        .orElse(DEFAULT);
  }

  private static List<String> surface(YamlValue list) {
    if (list.items().size() > MOST_ENTRIES) {
      throw list.error("the push surface has at most " + MOST_ENTRIES + " entries.");
    }
    List<String> entries = list.items().stream().map(BrainSettings::entry).distinct().toList();
    return entries.stream()
        .filter(entry -> entries.stream().noneMatch(other -> entry.startsWith(other + "/")))
        .toList();
  }

  private static String entry(YamlValue item) {
    String path = item.text().replaceAll("^\\./|/$", "");
    List<String> names = List.of(path.toLowerCase(Locale.ROOT).split("/", -1));
    String refusal = "\"" + item.text() + "\" cannot be on the push surface: ";
    // Beside each skill stands the list of the projects that may read it.
    if (PROTECTED.contains(names.getFirst()) || names.getFirst().equals("skills")) {
      throw item.error(refusal + "an agent must not edit what grants it authority or grades it.");
    }
    if (names.contains("docker") || names.contains(".github")) {
      throw item.error(refusal + "what is written there runs outside the jail.");
    }
    if (!names.stream().allMatch(NAME.asMatchPredicate())) {
      throw item.error(
          refusal
              + "name a directory within the brain, such as memory or notes/team, in letters,"
              + " digits, '.', '_' and '-'. No name may start with a dot.");
    }
    return path;
  }
}
