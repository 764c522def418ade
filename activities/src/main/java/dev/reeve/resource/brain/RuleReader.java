package dev.reeve.resource.brain;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.config.YamlValue.Fields;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict.Effect;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a role's rules, and refuses any that could never decide an action of that role. */
final class RuleReader {
  private static final int MAX_RULES = 1_000;
  private static final int LONGEST_PATTERN = 512;
  private static final String SHELL = "shell";
  private static final String MCP_PREFIX = "mcp__";

  /** A rule, with the built-in tools and MCP servers whose actions it can match. */
  private record Scoped(CompiledRule compiled, List<String> tools, List<String> servers) {}

  private final Config config;
  private final List<String> tools;
  private final List<String> mcp;
  private final Reach network;

  RuleReader(Config config, List<String> tools, List<String> mcp, Reach network) {
    this.config = config;
    this.tools = tools;
    this.mcp = mcp;
    this.network = network;
  }

  List<Rule> read(YamlValue list) {
    List<YamlValue> items = list.items();
    if (items.size() > MAX_RULES) {
      throw list.error("a role has at most " + MAX_RULES + " rules.");
    }
    List<CompiledRule> rules = new ArrayList<>();
    for (YamlValue item : items) {
      Scoped rule = scope(CompiledRule.of(rule(item)));
      if (rule.tools().isEmpty() && rule.servers().isEmpty()) {
        throw item.error("this rule can never match: " + whyUnmatched(rule.compiled()));
      }
      for (CompiledRule earlier : rules) {
        if (shadows(earlier, rule)) {
          throw item.error(
              "this rule can never match, since the first match wins and the rule at "
                  + earlier.rule().origin()
                  + " covers it. Put the narrower rule first.");
        }
      }
      rules.add(rule.compiled());
    }
    return rules.stream().map(CompiledRule::rule).toList();
  }

  private Rule rule(YamlValue item) {
    Fields fields = item.fields("tool", "command", "path", "host", "effect", "reason");
    Effect effect = fields.require("effect").choice(Effect.class);
    Rule rule =
        new Rule(
            item.origin(),
            pattern(fields, "tool", Glob::stars),
            pattern(fields, "command", text -> CommandPattern.parse(text, effect)),
            pattern(fields, "path", PathPattern::parse),
            pattern(fields, "host", HostPattern::parse),
            effect,
            fields.get("reason").map(YamlValue::text).orElse(null));
    if (rule.tool() == null
        && rule.command() == null
        && rule.path() == null
        && rule.host() == null) {
      throw item.error(
          "a rule needs a tool, command, path or host. To match all, use tool: \"*\".");
    }
    fields.get("tool").ifPresent(this::checkTool);
    return rule;
  }

  private static @Nullable String pattern(Fields fields, String key, Function<String, ?> parser) {
    YamlValue value = fields.get(key).orElse(null);
    if (value == null) {
      return null;
    }
    if (value.text().length() > LONGEST_PATTERN) {
      throw value.error("a pattern has at most " + LONGEST_PATTERN + " characters.");
    }
    value.as(parser);
    return value.text();
  }

  private void checkTool(YamlValue value) {
    String name = value.text();
    Glob glob = Glob.stars(name);
    if (!name.matches("[\\w.*/-]+")) {
      throw value.error("expected one tool's name, in which * stands for any text.");
    }
    if (tools.stream().anyMatch(glob::matches) || mcp.stream().anyMatch(it -> serves(it, glob))) {
      return;
    }
    if (Role.BUILT_IN_TOOLS.stream().anyMatch(glob::matches)) {
      throw value.error("this rule can never match, since \"tools\" leaves out " + name + ".");
    }
    if (!name.startsWith(MCP_PREFIX)) {
      throw value.error(
          "unknown tool \"%s\". %s An MCP tool is mcp__<server>__<tool>."
              .formatted(name, Suggestion.among(name, Role.BUILT_IN_TOOLS)));
    }
    String server = name.substring(MCP_PREFIX.length()).split("__", -1)[0];
    if (mcp.contains(server)) {
      throw value.error("name a tool too, or all of them with mcp__" + server + "__*.");
    }
    if (server.contains("*") || config.mcp().names().contains(server)) {
      throw value.error("this rule can never match, since \"mcp\" does not list that server.");
    }
    throw value.error(
        "unknown MCP server \"" + server + "\". " + Suggestion.among(server, config.mcp().names()));
  }

  private Scoped scope(CompiledRule rule) {
    return new Scoped(
        rule,
        tools.stream().filter(tool -> fitsTool(rule, tool)).toList(),
        mcp.stream().filter(server -> fitsServer(rule, server)).toList());
  }

  private boolean fitsTool(CompiledRule rule, String tool) {
    if (!rule.tool().matches(tool)) {
      return false;
    }
    if (!tool.equals(SHELL)) {
      return rule.command() == null && rule.host() == null;
    }
    HostPattern host = rule.host();
    if (!rule.allows() || (host == null && rule.path() == null)) {
      return true;
    }
    // Alone, an allowed path or host still exempts a command's word from later rules.
    return rule.command() == null && (host == null || (rule.path() == null && isReached(host)));
  }

  private boolean fitsServer(CompiledRule rule, String server) {
    HostPattern host = rule.host();
    McpServer configured = config.mcp().find(server).orElse(null);
    return configured != null
        && serves(server, rule.tool())
        && rule.command() == null
        && rule.path() == null
        && (host == null || host.matchesName(configured.host()));
  }

  private boolean isReached(HostPattern host) {
    return switch (network) {
      case Reach.None _ -> false;
      case Reach.Asking _, Reach.Unrestricted _ -> true;
      case Reach.Hosts hosts ->
          hosts.entries().stream()
              .map(HostPattern::parse)
              .anyMatch(entry -> entry.matchesName(host.name()) || host.matchesName(entry.name()));
    };
  }

  private static String whyUnmatched(CompiledRule rule) {
    if (rule.allows() && rule.command() != null && (rule.path() != null || rule.host() != null)) {
      return "a path or host can deny a command or ask about it, but cannot allow it.";
    }
    if (rule.allows() && rule.host() != null && rule.path() == null) {
      return "an allow never widens a role. List the host under \"network\".";
    }
    return "none of this role's tools fits all its patterns. A command needs the shell, a path the"
        + " shell or a file tool, and a host the shell or an MCP server at that host.";
  }

  /** Errs towards false: two rules that merely overlap are what ordering is for. */
  private static boolean shadows(CompiledRule earlier, Scoped scoped) {
    CompiledRule later = scoped.compiled();
    CommandPattern command = earlier.command();
    HostPattern host = earlier.host();
    String path = earlier.rule().path();
    String laterTool = later.rule().tool();
    boolean coversTools =
        (laterTool != null && earlier.tool().matches(laterTool))
            || Stream.concat(
                    scoped.tools().stream(),
                    scoped.servers().stream().map(server -> MCP_PREFIX + server + "__*"))
                .allMatch(earlier.tool()::matches);
    // Only a rule with a host sees connections.
    boolean seesConnections = later.host() != null && later.command() == null;
    return coversTools
        && (command == null || (later.command() != null && command.covers(later.command())))
        && (path == null || path.equals(later.rule().path()))
        && (host == null ? !seesConnections : later.host() != null && host.covers(later.host()));
  }

  private static boolean serves(String server, Glob tool) {
    String prefix = MCP_PREFIX + server + "__";
    return !tool.toString().equals(prefix) && tool.overlaps(Glob.stars(prefix + "*"));
  }
}
