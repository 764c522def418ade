package dev.reeve.govern.policy;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.action.Verdict.Source;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;

/** What each profile makes of an action that is inside the envelope and that no rule decided. */
final class Matrix {
  private Matrix() {}

  /** The ruling always has a verdict. */
  static Ruling judge(Role role, Envelope envelope, Action action) {
    if (action instanceof Action.FileRead
        || action instanceof Action.ProcessRead
        || action instanceof Action.Recall
        || action instanceof Action.ArtifactRead
        || action instanceof Action.TelegramRead
        || (action instanceof Action.Improvement request && request.reads())
        || action instanceof Action.Observation) {
      return allow("Reading has no effect.");
    }
    if (action instanceof Action.Question) {
      return allow("Asking has no effect.");
    }
    if (action instanceof Action.Proposal proposal
        && proposal.review() != Action.Proposal.Review.FORGE) {
      return askPerson(
          proposal.review() == Action.Proposal.Review.CARD
              ? "The brain has no forge, so its changes are reviewed here."
              : "The forge may run these files as soon as they are pushed.");
    }
    if (action instanceof Action.PullRequest) {
      return askPerson("A pull request is published with your own git access.");
    }
    if (action instanceof Action.Connection connection && connection.secrets().isEmpty()) {
      if (envelope.lists(connection)) {
        return allow("The role's network lists the host.");
      }
      if (role.network() instanceof Reach.Asking) {
        return askPerson("The host has not been granted.");
      }
    }
    return switch (role.profile()) {
      case MANUAL -> askPerson("The manual profile asks before anything with an effect.");
      case GUARDED -> guarded(action);
      case AUTONOMOUS -> allow("The autonomous profile allows all that the role can do.");
    };
  }

  private static Ruling guarded(Action action) {
    return switch (action) {
      case Action.Command _, Action.ProcessInput _ ->
          allow("The guarded profile allows commands, and judges each of their connections.");
      case Action.OnFile file when file.path().normalize().startsWith(file.workspace()) ->
          allow("The guarded profile allows writes in the workspace.");
      case Action.OnFile file when file.path().normalize().startsWith(Brain.IN_JAIL) ->
          allow("The role's rung decides what of the brain can be written.");
      case Action.OnFile file when file.isOutput() ->
          allow("The guarded profile allows writes in the artifacts directory.");
      case Action.Proposal _ -> allow("The pull request is reviewed on the forge.");
      case Action.OnFile _ -> check("The guarded profile checks writes outside the workspace.");
      case Action.McpCall _ -> check("The guarded profile checks MCP calls.");
      case Action.Connection connection when connection.secrets().isEmpty() ->
          check("The guarded profile checks hosts that the role does not list.");
      case Action.Connection _ ->
          check("The guarded profile checks connections that carry a secret.");
      case Action.Spawn _ -> check("The guarded profile checks new children.");
      case Action.Improvement _ -> check("The guarded profile checks changes to the brain.");
      case Action.Remember _ -> allow("The guarded profile allows the agent its memory.");
      case Action.ProcessRead _,
          Action.Recall _,
          Action.ArtifactRead _,
          Action.TelegramRead _,
          Action.Observation _,
          Action.Question _,
          Action.PullRequest _,
          Action.Cancel _,
          Action.Bookkeeping _ ->
          throw new IllegalArgumentException("No profile judges " + action.summary());
    };
  }

  private static Ruling allow(String reason) {
    return Ruling.of(Verdict.allow(Source.PROFILE, reason));
  }

  private static Ruling check(String reason) {
    return Ruling.of(Verdict.ask(Source.PROFILE, reason));
  }

  private static Ruling askPerson(String reason) {
    return new Ruling(Verdict.ask(Source.PROFILE, reason), true);
  }
}
