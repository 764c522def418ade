package dev.reeve.resource.brain;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.config.YamlValue.Fields;
import dev.reeve.record.action.Reach;
import dev.reeve.record.budget.Budget;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the text of one role. */
final class RoleFile {
  private static final String[] KEYS = {
    "runtime",
    "runner",
    "profile",
    "rung",
    "tools",
    "mcp",
    "focus",
    "network",
    "secrets",
    "unmask",
    "budget",
    "approval-expiry",
    "rules"
  };

  private static final Pattern SETTING =
      Pattern.compile(
          "^\\h*+(" + String.join("|", KEYS) + "):|\\beffect[\"']?:\\h*+[\"']?(allow|ask|deny)\\b");

  private static final String UNRESTRICTED = "unrestricted";
  private static final String ASK = "ask";
  private static final String NONE = "none";

  private RoleFile() {}

  static Role parse(TextFile file, String name, String source, Path brain, Config config) {
    if (source.isBlank()) {
      // As an editor leaves it for a moment while saving. It must not pass for a role without
      // rules.
      throw file.error(1, "the file is empty. Give the role a prompt.");
    }
    FrontMatter parts = FrontMatter.split(file, source, SETTING);
    Fields fields = parts.settings().fields(KEYS);
    List<String> tools =
        fields
            .get("tools")
            .map(list -> names(list.notBlank(), "built-in tool", Role.BUILT_IN_TOOLS))
            .orElse(Role.USUAL_TOOLS);
    List<String> mcp = names(fields.section("mcp"), "MCP server", config.mcp().names());
    Focus focus =
        fields.get("focus").map(list -> Focus.read(list, tools, mcp)).orElse(Focus.EVERYTHING);
    Reach network =
        fields.get("network").map(RoleFile::network).orElseGet(() -> new Reach.Asking(List.of()));
    Map<String, List<String>> secrets = secrets(fields.section("secrets"), network);
    network = including(network, secrets);
    return new Role(
        name,
        source,
        brain,
        parts.body(),
        fields.get("runtime").map(value -> runtime(value, config)).orElse(null),
        fields
            .get("profile")
            .map(value -> value.choice(Role.Profile.class))
            .orElse(Role.Profile.GUARDED),
        tools.stream().filter(focus::includes).toList(),
        mcp.stream().filter(focus::includesServer).toList(),
        focus,
        network,
        secrets,
        fields.section("unmask").items().stream().map(RoleFile::pathPattern).toList(),
        new RuleReader(config, tools, mcp, network).read(fields.section("rules")),
        fields.get("budget").map(RoleFile::budget).orElse(Budget.DEFAULT),
        fields.get("approval-expiry").map(YamlValue::duration).orElse(null),
        RunnerCommand.read(fields),
        fields.get("rung").map(value -> value.choice(Rung.class)).orElse(Rung.LIVE));
  }

  private static RuntimeChain runtime(YamlValue value, Config config) {
    return value.as(text -> RuntimeChain.parse(text).usableWith(config.providers().keySet()));
  }

  private static List<String> names(YamlValue list, String kind, Collection<String> known) {
    return list.items().stream().map(item -> item.oneOf(kind, known)).distinct().toList();
  }

  private static Reach network(YamlValue value) {
    if (!value.isList()) {
      return switch (value.text()) {
        case NONE -> new Reach.None();
        case ASK -> new Reach.Asking(List.of());
        case UNRESTRICTED -> new Reach.Unrestricted(List.of());
        default ->
            throw value.error("expected ask, none, unrestricted or a list such as [example.com].");
      };
    }
    boolean unrestricted = false;
    boolean asks = false;
    List<String> hosts = new ArrayList<>();
    for (YamlValue item : value.items()) {
      if (item.text().equals(UNRESTRICTED)) {
        unrestricted = true;
      } else if (item.text().equals(ASK)) {
        asks = true;
      } else {
        hosts.add(host(item));
      }
    }
    List<String> entries = hosts.stream().distinct().toList();
    if (unrestricted) {
      return new Reach.Unrestricted(entries);
    }
    if (asks) {
      return new Reach.Asking(entries);
    }
    return entries.isEmpty() ? new Reach.None() : new Reach.Hosts(entries);
  }

  private static Map<String, List<String>> secrets(YamlValue section, Reach network) {
    Map<String, List<String>> secrets = new LinkedHashMap<>();
    section
        .entries()
        .forEach((name, hosts) -> {
          if (!name.matches("[A-Z][A-Z0-9_]{0,63}")) {
            throw hosts.error(
                "a secret is named as its variable is, in capitals, such as NPM_TOKEN.");
          }
          if (network instanceof Reach.None) {
            throw hosts.error("a role with \"network: none\" can send no secret.");
          }
          if (hosts.items().isEmpty()) {
            throw hosts.error("list the hosts that may be sent it, such as [example.com].");
          }
          secrets.put(name, hosts.items().stream().map(RoleFile::host).distinct().toList());
        });
    return Collections.unmodifiableMap(secrets);
  }

  /** Naming a host for a secret names it for the network too. */
  private static Reach including(Reach network, Map<String, List<String>> secrets) {
    List<String> listed =
        Stream.concat(network.listed().stream(), secrets.values().stream().flatMap(List::stream))
            .distinct()
            .toList();
    return switch (network) {
      case Reach.None none -> none;
      case Reach.Hosts _ -> new Reach.Hosts(listed);
      case Reach.Asking _ -> new Reach.Asking(listed);
      case Reach.Unrestricted _ -> new Reach.Unrestricted(listed);
    };
  }

  private static String pathPattern(YamlValue item) {
    var _ = item.as(PathPattern::parse);
    return item.text();
  }

  private static String host(YamlValue item) {
    HostPattern host = item.as(HostPattern::parse);
    if (host.name().equals(NONE)) {
      throw item.error("none is not a host. Write \"network: none\".");
    }
    if (host.matchesAnyName()
        || (!host.name().contains(".")
            && Suggestion.nearest(host.name(), List.of(UNRESTRICTED)).isPresent())) {
      throw item.error("not a host. Did you mean \"unrestricted\"?");
    }
    return host.toString();
  }

  private static Budget budget(YamlValue value) {
    Fields budget = value.notBlank().fields("turn", "session", "day", "role");
    return new Budget(
        LimitsReader.read(budget.section("turn")),
        LimitsReader.read(budget.section("session")),
        LimitsReader.read(budget.section("day")),
        LimitsReader.read(budget.section("role")));
  }
}
