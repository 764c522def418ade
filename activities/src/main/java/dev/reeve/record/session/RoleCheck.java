package dev.reeve.record.session;

import org.jspecify.annotations.Nullable;

/** Throws if a role could not take a new turn. */
public interface RoleCheck {
  /** The runtime is the session's own, if it has one. */
  void require(String role, @Nullable String runtime);
}
