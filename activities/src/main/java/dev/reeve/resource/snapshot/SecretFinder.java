package dev.reeve.resource.snapshot;

import java.util.List;

/** Finds the secrets in a workspace where the user, too, may write them during a turn. */
@FunctionalInterface
public interface SecretFinder {
  /** For a workspace that is the session's own. */
  SecretFinder NONE = _ -> List.of();

  /** Those of these raw paths that hold a secret at present. */
  List<String> among(List<String> paths) throws InterruptedException;
}
