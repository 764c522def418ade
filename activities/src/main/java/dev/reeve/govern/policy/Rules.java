package dev.reeve.govern.policy;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.action.Verdict.Source;
import dev.reeve.resource.brain.CompiledRule;
import dev.reeve.resource.brain.HostPattern;
import dev.reeve.resource.brain.PathPattern;
import dev.reeve.resource.brain.Rule;
import java.util.List;
import java.util.function.Predicate;

/** A role's hard rules. The first that matches wins. */
final class Rules {
  private final List<CompiledRule> rules;
  private final CommandRules commands;

  Rules(List<Rule> rules) {
    this.rules = rules.stream().map(CompiledRule::of).toList();
    this.commands = new CommandRules(this.rules);
  }

  Ruling judge(Action action) {
    if (rules.isEmpty()) {
      return Ruling.NONE;
    }
    return switch (action) {
      case Action.Command command -> commands.judge(command);
      case Action.OnFile file -> first(action, onFile(file));
      case Action.McpCall call -> first(action, rule -> matches(rule, call));
      case Action.Connection connection -> first(action, rule -> matches(rule, connection));
      case Action.ProcessInput input -> judge(input);
      case Action.ProcessRead _,
          Action.Remember _,
          Action.Recall _,
          Action.ArtifactRead _,
          Action.TelegramRead _,
          Action.PullRequest _,
          Action.Spawn _,
          Action.Improvement _,
          Action.Observation _ ->
          first(action, CompiledRule::isCatchAll);
      case Action.Proposal _ -> neverAllowing(first(action, CompiledRule::isCatchAll));
      case Action.Question _ -> onlyDenial(first(action, CompiledRule::isCatchAll));
      case Action.Cancel _, Action.Bookkeeping _ -> Ruling.NONE;
    };
  }

  /**
   * The process may be a shell, so what restricts commands restricts its input. No allow carries
   * over.
   */
  private Ruling judge(Action.ProcessInput input) {
    Verdict asCommand =
        commands
            .judge(
                new Action.Command(
                    "shell",
                    input.workspace(),
                    input.input(),
                    new Reach.None(),
                    input.workspaceInJail()))
            .verdict();
    Ruling own = first(input, CompiledRule::isCatchAll);
    Verdict.Effect floor = own.verdict() == null ? Verdict.Effect.ALLOW : own.verdict().effect();
    return asCommand != null && asCommand.effect().compareTo(floor) > 0
        ? Ruling.of(asCommand)
        : own;
  }

  /** A role that could merge its own proposal could rewrite its own rules. */
  private static Ruling neverAllowing(Ruling ruling) {
    return ruling.verdict() != null && ruling.verdict().effect() == Verdict.Effect.ALLOW
        ? Ruling.NONE
        : ruling;
  }

  /** Asking whether one may ask would be two cards for one answer. */
  private static Ruling onlyDenial(Ruling ruling) {
    return ruling.verdict() != null && ruling.verdict().effect() == Verdict.Effect.DENY
        ? ruling
        : Ruling.NONE;
  }

  /** The verdict of {@code rule} on {@code what}, in the operator's own words if it has any. */
  static Verdict verdict(Rule rule, String what) {
    String verb =
        switch (rule.effect()) {
          case ALLOW -> " allows ";
          case ASK -> " asks about ";
          case DENY -> " denies ";
        };
    String ending = rule.reason() == null ? "." : ": " + rule.reason();
    return new Verdict(
        rule.effect(), Source.RULE, "The rule at " + rule.origin() + verb + what + ending);
  }

  private Ruling first(Action action, Predicate<CompiledRule> matches) {
    for (CompiledRule rule : rules) {
      if (rule.command() == null && rule.tool().matches(action.tool()) && matches.test(rule)) {
        return Ruling.of(verdict(rule.rule(), "this"));
      }
    }
    return Ruling.NONE;
  }

  private static Predicate<CompiledRule> onFile(Action.OnFile file) {
    List<String> workspace = PathPattern.resolve(List.of(), file.workspace().toString());
    List<String> path = PathPattern.resolve(workspace, file.path().toString());
    return rule ->
        rule.host() == null
            && (rule.path() == null || rule.path().matches(workspace, path, !rule.allows()));
  }

  private static boolean matches(CompiledRule rule, Action.McpCall call) {
    HostPattern host = rule.host();
    if (rule.path() != null || host == null) {
      return rule.path() == null;
    }
    // The call does not say its port, so a rule with one may restrict it but not allow it.
    return rule.allows()
        ? host.matches(call.host(), HostPattern.ANY_PORT)
        : host.matchesName(call.host());
  }

  /** The process was judged when it started, so a rule must name a host to apply again. */
  private static boolean matches(CompiledRule rule, Action.Connection connection) {
    return rule.path() == null
        && rule.host() != null
        && rule.host().matches(connection.host(), connection.port());
  }
}
