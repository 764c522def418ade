package dev.reeve.automation.trial;

import dev.reeve.agent.tool.Furnisher;
import dev.reeve.automation.step.Isolation;
import dev.reeve.base.json.Json;
import dev.reeve.govern.policy.Restriction;
import dev.reeve.record.action.Action;
import dev.reeve.record.budget.Limits;
import dev.reeve.record.session.Confines;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Rung;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What binds every session of a trial: it works in its own directories, and reaches nothing else.
 */
public record TrialFence(Limits turnLimits) implements Restriction {
  public static final String KIND = "trial";

  public static TrialFence parse(String value) {
    return new TrialFence(Json.read(value, Limits.class));
  }

  /**
   * Hides the manifests from every jail, and the host paths that others may write from those that
   * have a fence of these kinds.
   */
  public static Furnisher covers(List<Path> writable, Set<String> kinds) {
    return (context, jail) -> {
      Path manifests = context.role().brain().resolve(Brain.EVALUATION);
      // A clone is made without them.
      if (context.role().rung() == Rung.LIVE && Files.isDirectory(manifests)) {
        jail.hide(real(manifests));
      }
      if (context.confines().fences().stream().anyMatch(it -> kinds.contains(it.kind()))) {
        writable.forEach(jail::hide);
      }
    };
  }

  static Isolation isolation(Plan plan) {
    var fence = new Confines.Fence(KIND, Json.write(plan.eachTrial()));
    return new Isolation(Confines.NONE.with(fence), plan.runtime(), plan.project());
  }

  private static Path real(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** It names what is allowed, so that a new kind of action is refused until it is added. */
  @Override
  public Optional<String> refusal(Action action) {
    boolean staysInside =
        action instanceof Action.Command
            || action instanceof Action.OnFile
            || action instanceof Action.ProcessInput
            || action instanceof Action.ProcessRead
            || action instanceof Action.ArtifactRead
            || action instanceof Action.Spawn
            || action instanceof Action.Observation;
    return staysInside
        ? Optional.empty()
        : Optional.of("This session reaches nothing outside its workspace. Go on without it.");
  }

  @Override
  public boolean mayAsk() {
    return false;
  }
}
