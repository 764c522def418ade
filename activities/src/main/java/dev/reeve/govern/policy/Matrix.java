package dev.reeve.govern.policy;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.action.Verdict.Source;
import dev.reeve.resource.brain.Role.Profile;

/** What each profile makes of an action that is inside the envelope and that no rule decided. */
final class Matrix {
  private Matrix() {}

  static Verdict judge(Profile profile, Action action) {
    if (action instanceof Action.FileRead) {
      return allow("Reading a file has no effect.");
    }
    if (action instanceof Action.Connection) {
      return allow("The host is within the role's network.");
    }
    return switch (profile) {
      case MANUAL -> ask("The manual profile asks before anything with an effect.");
      case GUARDED -> guarded(action);
      case AUTONOMOUS -> allow("The autonomous profile allows all that the role can do.");
    };
  }

  private static Verdict guarded(Action action) {
    return switch (action) {
      case Action.Command command when command.reach() instanceof Reach.None ->
          allow("The guarded profile allows commands without network.");
      case Action.Command _ -> ask("The guarded profile checks commands that have network.");
      case Action.OnFile file when file.path().normalize().startsWith(file.workspace()) ->
          allow("The guarded profile allows writes in the workspace.");
      case Action.OnFile _ -> ask("The guarded profile checks writes outside the workspace.");
      case Action.McpCall _ -> ask("The guarded profile checks MCP calls.");
      case Action.Connection _, Action.Cancel _ ->
          throw new IllegalArgumentException("No profile judges " + action.summary());
    };
  }

  private static Verdict allow(String reason) {
    return Verdict.allow(Source.PROFILE, reason);
  }

  private static Verdict ask(String reason) {
    return Verdict.ask(Source.PROFILE, reason);
  }
}
