package dev.reeve.resource.brain;

import dev.reeve.record.action.Verdict.Effect;
import org.jspecify.annotations.Nullable;

/** A rule with its patterns parsed. One that names no tool has the tool {@code *}. */
public record CompiledRule(
    Rule rule,
    Glob tool,
    @Nullable CommandPattern command,
    @Nullable PathPattern path,
    @Nullable HostPattern host) {

  public static CompiledRule of(Rule rule) {
    return new CompiledRule(
        rule,
        Glob.stars(rule.tool() == null ? "*" : rule.tool()),
        rule.command() == null ? null : CommandPattern.parse(rule.command(), rule.effect()),
        rule.path() == null ? null : PathPattern.parse(rule.path()),
        rule.host() == null ? null : HostPattern.parse(rule.host()));
  }

  public boolean allows() {
    return rule.effect() == Effect.ALLOW;
  }

  /** Whether it matches every action of its tools. */
  public boolean isCatchAll() {
    return path == null && host == null && (command == null || command.matchesEverything());
  }
}
