package dev.reeve.govern.policy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Capability;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.action.Verdict.Effect;
import dev.reeve.record.action.Verdict.Source;
import dev.reeve.record.budget.MustWait;
import dev.reeve.resource.brain.CommandPattern;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Rule;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Judges an action: by the capability envelope, the hard rules, the profile, and the policy model
 * for what remains. Safe for use by many threads.
 */
public final class Policy {
  private static final Logger LOG = LoggerFactory.getLogger(Policy.class);

  /**
   * Who wants to act.
   *
   * @param task what the user has asked for so far, which the policy model is shown
   * @param ceilings other roles whose rules and profile bind it too, such as a child's parent's
   * @param model called only when {@code policy.model} is set, on a thread of its own that is
   *     interrupted after {@code policy.timeout}
   */
  public record Subject(
      String owner,
      Role role,
      Supplier<String> task,
      List<Restriction> restrictions,
      List<Role> ceilings,
      PolicyModel model) {
    public Subject(
        String owner,
        Role role,
        Supplier<String> task,
        List<Restriction> restrictions,
        PolicyModel model) {
      this(owner, role, task, restrictions, List.of(), model);
    }

    /** The refusal that stands in for a question with this reason, if no person may be asked. */
    public Optional<String> insteadOfAsking(String reason) {
      return restrictions.stream().allMatch(Restriction::mayAsk)
          ? Optional.empty()
          : Optional.of("This session can ask no person. " + reason);
    }
  }

  private record Compiled(Envelope envelope, Rules rules) {}

  private final ModelReview review;
  private final Cache<Role, Compiled> compiled =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  public Policy(Config.Policy settings) {
    this.review = new ModelReview(settings);
  }

  /** All that the role's envelope grants. */
  public static List<Capability> capabilitiesOf(Role role) {
    return new Envelope(role).capabilities();
  }

  /** Any failure on the way is a denial. */
  public Verdict judge(Subject subject, Action action) throws InterruptedException {
    try {
      Ruling strictest = orByProfile(rule(subject, action), subject.role(), action);
      for (Role ceiling : subject.ceilings()) {
        Ruling other = orByProfile(ruleUnder(ceiling, action), ceiling, action);
        strictest = strictness(other) > strictness(strictest) ? other : strictest;
      }
      Verdict verdict = Objects.requireNonNull(strictest.verdict());
      boolean open = verdict.effect() == Effect.ASK && !strictest.forPerson();
      return open ? review.judge(subject, action, verdict) : verdict;
    } catch (MustWait noVerdictYet) {
      throw noVerdictYet;
    } catch (RuntimeException e) {
      return failed(e);
    }
  }

  /** The denial, if any, that holds whatever a model or a person says. */
  public Optional<Verdict> refusal(Subject subject, Action action) {
    try {
      return Stream.concat(
              Stream.of(rule(subject, action)),
              subject.ceilings().stream().map(ceiling -> ruleUnder(ceiling, action)))
          .flatMap(ruling -> Stream.ofNullable(ruling.verdict()))
          .filter(verdict -> verdict.effect() == Effect.DENY)
          .findFirst();
    } catch (RuntimeException e) {
      return Optional.of(failed(e));
    }
  }

  /** Whether granted prefixes cover every part of a command that made {@link #judge} ask. */
  public boolean isCovered(Subject subject, Action.Command command, List<String> prefixes) {
    return isCovered(subject.role(), command, prefixes)
        && subject.ceilings().stream().allMatch(ceiling -> isCovered(ceiling, command, prefixes));
  }

  private static boolean isCovered(Role role, Action.Command command, List<String> prefixes) {
    Stream<Rule> granted =
        prefixes.stream()
            .map(
                prefix -> new Rule("a grant", null, prefix + " *", null, null, Effect.ALLOW, null));
    Ruling ruling =
        new Rules(Stream.concat(granted, role.rules().stream()).toList()).judge(command);
    return ruling.verdict() == null
        ? !ruling.forPerson() && role.profile() != Role.Profile.MANUAL
        : ruling.verdict().effect() == Effect.ALLOW;
  }

  /** Throws unless a grant of this prefix would cover what starts with it, and nothing else. */
  public static void checkPrefix(String prefix) {
    if (prefix.contains("*")) {
      throw Failure.invalid(
          "invalid_request", "prefix is the first words of a command, without a *.");
    }
    var _ = CommandPattern.parse(prefix + " *", Effect.ALLOW);
  }

  private Compiled compiled(Role role) {
    return compiled.get(role, it -> new Compiled(new Envelope(it), new Rules(it.rules())));
  }

  private Ruling rule(Subject subject, Action action) {
    if (action instanceof Action.Cancel cancel) {
      return Ruling.of(
          cancel.owner().equals(subject.owner())
              ? Verdict.allow(Source.EXEMPT, "Cancelling one's own work needs no permission.")
              : Verdict.deny(
                  Source.ENVELOPE, "Only its owner may cancel " + cancel.target() + "."));
    }
    if (action instanceof Action.Bookkeeping) {
      return Ruling.of(Verdict.allow(Source.EXEMPT, "It has no effect outside the agent's notes."));
    }
    Compiled role = compiled(subject.role());
    Optional<String> refusal = role.envelope().refusal(action);
    for (Restriction restriction : subject.restrictions()) {
      refusal = refusal.or(() -> restriction.refusal(action));
    }
    return refusal.isPresent()
        ? Ruling.of(Verdict.deny(Source.ENVELOPE, refusal.get()))
        : role.rules().judge(action);
  }

  /** The subject's own envelope is already within the ceiling's, but for the hosts it reaches. */
  private Ruling ruleUnder(Role ceiling, Action action) {
    if (action instanceof Action.Cancel) {
      return Ruling.of(Verdict.allow(Source.EXEMPT, "Cancelling only reduces authority."));
    }
    Compiled role = compiled(ceiling);
    Optional<String> refusal =
        action instanceof Action.Connection ? role.envelope().refusal(action) : Optional.empty();
    return refusal.isPresent()
        ? Ruling.of(Verdict.deny(Source.ENVELOPE, refusal.get()))
        : role.rules().judge(action);
  }

  /** What a rule asks about goes to a person, never to the policy model. */
  private Ruling orByProfile(Ruling byRule, Role role, Action action) {
    return byRule.verdict() != null
        ? new Ruling(byRule.verdict(), true)
        : Matrix.judge(role, compiled(role).envelope(), action);
  }

  private static int strictness(Ruling ruling) {
    Verdict verdict = Objects.requireNonNull(ruling.verdict());
    return switch (verdict.effect()) {
      case ALLOW -> 0;
      case ASK -> verdict.source() == Source.RULE ? 3 : ruling.forPerson() ? 2 : 1;
      case DENY -> 4;
    };
  }

  private static Verdict failed(RuntimeException cause) {
    LOG.error("Policy failed, so the action is denied", cause);
    return Verdict.deny(Source.UNCERTAINTY, "Policy failed on this action. Reeve's log says why.");
  }
}
