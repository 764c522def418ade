package dev.reeve.resource.brain;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.config.YamlValue.Fields;
import dev.reeve.record.action.Reach;
import dev.reeve.record.budget.Budget;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the text of one role. */
final class RoleFile {
  private static final String[] KEYS = {
    "runtime", "profile", "tools", "mcp", "network", "budget", "approval-expiry", "rules"
  };

  private static final Pattern SETTING =
      Pattern.compile(
          "^\\h*+(" + String.join("|", KEYS) + "):|\\beffect[\"']?:\\h*+[\"']?(allow|ask|deny)\\b");

  private static final String UNRESTRICTED = "unrestricted";
  private static final String NONE = "none";
  private static final BigDecimal MAX_MICRO_USD = BigDecimal.TEN.pow(15);

  private RoleFile() {}

  static Role parse(TextFile file, String name, String source, Config config) {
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
            .orElse(Role.BUILT_IN_TOOLS);
    List<String> mcp = names(fields.section("mcp"), "MCP server", config.mcp().keySet());
    Reach network = fields.get("network").map(RoleFile::network).orElseGet(Reach.None::new);
    return new Role(
        name,
        source,
        parts.body(),
        fields.get("runtime").map(value -> runtime(value, config)).orElse(null),
        fields
            .get("profile")
            .map(value -> value.choice(Role.Profile.class))
            .orElse(Role.Profile.GUARDED),
        tools,
        mcp,
        network,
        new RuleReader(config, tools, mcp, network).read(fields.section("rules")),
        fields.get("budget").map(RoleFile::budget).orElse(Budget.DEFAULT),
        fields.get("approval-expiry").map(YamlValue::duration).orElse(null));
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
        case UNRESTRICTED -> new Reach.Unrestricted(List.of());
        default ->
            throw value.error("expected none, unrestricted or a list such as [example.com].");
      };
    }
    boolean unrestricted = false;
    List<String> hosts = new ArrayList<>();
    for (YamlValue item : value.items()) {
      if (item.text().equals(UNRESTRICTED)) {
        unrestricted = true;
      } else {
        hosts.add(host(item));
      }
    }
    List<String> entries = hosts.stream().distinct().toList();
    if (unrestricted) {
      return new Reach.Unrestricted(entries);
    }
    return entries.isEmpty() ? new Reach.None() : new Reach.Hosts(entries);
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
    Fields budget = value.notBlank().fields("turn", "day");
    return new Budget(limits(budget.section("turn")), limits(budget.section("day")));
  }

  private static Budget.Limits limits(YamlValue section) {
    Fields limits = section.fields("calls", "tokens", "usd");
    return new Budget.Limits(
        limits.get("calls").map(value -> value.count(Long.MAX_VALUE)).orElse(Budget.UNLIMITED),
        limits.get("tokens").map(value -> value.count(Long.MAX_VALUE)).orElse(Budget.UNLIMITED),
        limits.get("usd").map(RoleFile::microUsd).orElse(Budget.UNLIMITED));
  }

  private static long microUsd(YamlValue value) {
    BigDecimal micro = value.decimal().movePointRight(6);
    if (micro.compareTo(BigDecimal.ONE) < 0 || micro.compareTo(MAX_MICRO_USD) > 0) {
      throw value.error("must be from 0.000001 to 1000000000. Leave it out for no limit.");
    }
    return micro.longValue();
  }
}
