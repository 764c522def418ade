package dev.reeve.resource.brain;

import com.google.common.collect.Sets;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.json.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Compares two versions of a role's file, with no configuration. A setting that is not plainly the
 * same or narrower counts as wider.
 */
public final class Widening {
  private static final Pattern NO_LINE = Pattern.compile("(?!)");
  private static final List<String> PROFILES = List.of("manual", "guarded", "autonomous");
  private static final JsonNode DEFAULTS =
      Json.MAPPER
          .createObjectNode()
          .put("profile", "guarded")
          .put("rung", "live")
          .put("network", "ask")
          .set("tools", Json.MAPPER.valueToTree(Role.USUAL_TOOLS));

  private Widening() {}

  /**
   * The settings by which {@code after} may do more than {@code before}.
   *
   * @throws dev.reeve.base.failure.Failure if either cannot be read
   */
  public static List<String> between(TextFile file, String before, String after) {
    JsonNode was = settings(file, before);
    JsonNode now = settings(file, after);
    return new TreeSet<>(
            Sets.union(Set.copyOf(was.propertyNames()), Set.copyOf(now.propertyNames())))
        .stream().filter(key -> !isWithin(key, setting(was, key), setting(now, key))).toList();
  }

  private static JsonNode settings(TextFile file, String source) {
    var settings = FrontMatter.split(file, source, NO_LINE).settings();
    var _ = settings.entries();
    return settings.json();
  }

  private static JsonNode setting(JsonNode settings, String key) {
    return settings.has(key) ? settings.path(key) : DEFAULTS.path(key);
  }

  private static boolean isWithin(String key, JsonNode was, JsonNode now) {
    return was.equals(now)
        || switch (key) {
          // A runner has no authority of its own: each of its requests passes the gate.
          case "runner" -> true;
          case "profile" -> rank(now) >= 0 && rank(now) <= rank(was);
          case "rung" -> now.asString("").equals("isolated");
          case "tools", "mcp", "unmask" -> isSubset(now, was);
          case "focus" -> now.isArray() && (was.isMissingNode() || isSubset(now, was));
          case "network" -> now.asString("").equals("none") || isSubset(now, was);
          case "secrets" ->
              !now.isArray()
                  && now.propertyStream()
                      .allMatch(it ->
                          was.has(it.getKey()) && isSubset(it.getValue(), was.path(it.getKey())));
          case "budget" -> was.isObject() && isAtMost(now, was);
          case "rules" -> onlyTightens(was, now);
          default -> false;
        };
  }

  private static int rank(JsonNode profile) {
    return PROFILES.indexOf(profile.asString(""));
  }

  private static boolean isSubset(JsonNode some, JsonNode all) {
    return entries(all).containsAll(entries(some));
  }

  private static Set<JsonNode> entries(JsonNode value) {
    return value.isArray() || value.isMissingNode() ? new HashSet<>(value.values()) : Set.of(value);
  }

  /** A limit that is left out is none. */
  private static boolean isAtMost(JsonNode now, JsonNode was) {
    if (was.isObject()) {
      return now.isObject()
          && was.propertyStream().allMatch(it -> isAtMost(now.path(it.getKey()), it.getValue()));
    }
    return was.equals(now)
        || (was.isNumber()
            && now.isNumber()
            && now.decimalValue().compareTo(was.decimalValue()) <= 0);
  }

  /** The first match wins, so denials may come and allowances go, and a question be added last. */
  private static boolean onlyTightens(JsonNode was, JsonNode now) {
    List<JsonNode> old = was.valueStream().toList();
    int next = 0;
    for (JsonNode rule : now) {
      int firm = next;
      while (firm < old.size() && has(old.get(firm), "allow") && !old.get(firm).equals(rule)) {
        firm++;
      }
      if (firm < old.size() && old.get(firm).equals(rule)) {
        next = firm + 1;
      } else if (!has(rule, "deny") && !(firm == old.size() && has(rule, "ask"))) {
        return false;
      }
    }
    return old.stream().skip(next).allMatch(rule -> has(rule, "allow"));
  }

  private static boolean has(JsonNode rule, String effect) {
    return rule.path("effect").asString("").equals(effect);
  }
}
