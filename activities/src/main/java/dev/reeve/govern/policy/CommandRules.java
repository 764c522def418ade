package dev.reeve.govern.policy;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.action.Verdict.Effect;
import dev.reeve.record.action.Verdict.Source;
import dev.reeve.resource.brain.CompiledRule;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Applies rules to a command line: each part gets its first match, and the strictest wins. */
final class CommandRules {
  private record Entry(CompiledRule rule, @Nullable CommandMatcher command) {}

  private final List<Entry> entries = new ArrayList<>();

  CommandRules(List<CompiledRule> rules) {
    for (CompiledRule rule : rules) {
      CommandMatcher command = null;
      if (rule.command() != null && !rule.command().matchesEverything()) {
        command =
            rule.allows() ? new ExactMatcher(rule.command()) : new BroadMatcher(rule.command());
      }
      entries.add(new Entry(rule, command));
    }
  }

  Ruling judge(Action.Command command) {
    List<Entry> rules =
        entries.stream().filter(entry -> entry.rule().tool().matches(command.tool())).toList();
    if (rules.isEmpty()) {
      return Ruling.NONE;
    }
    if (rules.getFirst().rule().isCatchAll()) {
      return Ruling.of(Rules.verdict(rules.getFirst().rule().rule(), "this"));
    }
    Mentions mentions = new Mentions(command.workspace(), command.workspaceInJail());
    Verdict strictest = null;
    boolean unmatched = false;
    boolean obscure = false;
    for (Part part : Parts.of(command.command())) {
      mentions.moveTo(part);
      Verdict verdict = judge(rules, part, mentions);
      if (verdict == null) {
        unmatched |= part.kind() != Part.Kind.TRANSPARENT;
        obscure |= part.isObscure();
      } else if (verdict.effect() == Effect.DENY) {
        return Ruling.of(verdict);
      } else if (strictest == null || verdict.effect().compareTo(strictest.effect()) > 0) {
        strictest = verdict;
      }
    }
    if (strictest != null && (strictest.effect() == Effect.ASK || !unmatched)) {
      return Ruling.of(strictest);
    }
    return obscure && rules.stream().anyMatch(entry -> entry.command() != null)
        ? Ruling.OBSCURE
        : Ruling.NONE;
  }

  private static @Nullable Verdict judge(List<Entry> rules, Part part, Mentions mentions) {
    CompiledRule doubted = null;
    for (Entry entry : rules) {
      CompiledRule rule = entry.rule();
      if (rule.isCatchAll() && part.kind() == Part.Kind.TRANSPARENT) {
        break;
      }
      if (rule.allows() && (rule.path() != null || rule.host() != null)) {
        mentions.exempt(rule);
        continue;
      }
      Match match = entry.command() == null ? Match.YES : entry.command().match(part);
      if (match != Match.NO) {
        match = match.and(mentions.match(rule));
      }
      if (match == Match.YES) {
        if (doubted != null && rule.allows()) {
          break;
        }
        return Rules.verdict(rule.rule(), part.shown());
      }
      if (match == Match.MAYBE && doubted == null) {
        doubted = rule;
      }
    }
    return doubted == null
        ? null
        : Verdict.ask(
            Source.RULE,
            "The rule at " + doubted.rule().origin() + " may apply, but " + part.doubt() + ".");
  }
}
