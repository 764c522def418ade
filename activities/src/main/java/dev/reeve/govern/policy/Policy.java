package dev.reeve.govern.policy;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.base.config.Config;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.action.Verdict.Effect;
import dev.reeve.record.action.Verdict.Source;
import dev.reeve.resource.brain.Role;
import java.util.List;
import java.util.Optional;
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
   * @param task what the user asked for, which the policy model is shown
   * @param model called only when {@code policy.model} is set, on a thread of its own that is
   *     interrupted after {@code policy.timeout}
   */
  public record Subject(
      String owner, Role role, String task, List<Restriction> restrictions, PolicyModel model) {}

  private record Compiled(Envelope envelope, Rules rules) {}

  private final ModelReview review;
  private final Cache<Role, Compiled> compiled =
      Caffeine.newBuilder().executor(Runnable::run).weakKeys().build();

  public Policy(Config.Policy settings) {
    this.review = new ModelReview(settings);
  }

  /** Any failure on the way is a denial. */
  public Verdict judge(Subject subject, Action action) throws InterruptedException {
    try {
      Ruling ruling = rule(subject, action);
      if (ruling.verdict() != null) {
        return ruling.verdict();
      }
      Verdict verdict = Matrix.judge(subject.role().profile(), action);
      boolean open =
          verdict.effect() == Effect.ASK && subject.role().profile() != Role.Profile.MANUAL;
      return open && !ruling.obscure() ? review.judge(subject, action, verdict) : verdict;
    } catch (RuntimeException e) {
      return failed(e);
    }
  }

  /** The denial, if any, that holds whatever a model or a person says. */
  public Optional<Verdict> refusal(Subject subject, Action action) {
    try {
      return Optional.ofNullable(rule(subject, action).verdict())
          .filter(verdict -> verdict.effect() == Effect.DENY);
    } catch (RuntimeException e) {
      return Optional.of(failed(e));
    }
  }

  private Ruling rule(Subject subject, Action action) {
    if (action instanceof Action.Cancel cancel) {
      return Ruling.of(
          cancel.owner().equals(subject.owner())
              ? Verdict.allow(Source.EXEMPT, "Cancelling one's own work needs no permission.")
              : Verdict.deny(
                  Source.ENVELOPE, "Only its owner may cancel " + cancel.target() + "."));
    }
    Compiled role =
        compiled.get(subject.role(), it -> new Compiled(new Envelope(it), new Rules(it.rules())));
    Optional<String> refusal = role.envelope().refusal(action);
    for (Restriction restriction : subject.restrictions()) {
      refusal = refusal.or(() -> restriction.refusal(action));
    }
    return refusal.isPresent()
        ? Ruling.of(Verdict.deny(Source.ENVELOPE, refusal.get()))
        : role.rules().judge(action);
  }

  private static Verdict failed(RuntimeException cause) {
    LOG.error("Policy failed, so the action is denied", cause);
    return Verdict.deny(Source.UNCERTAINTY, "Policy failed on this action. Reeve's log says why.");
  }
}
