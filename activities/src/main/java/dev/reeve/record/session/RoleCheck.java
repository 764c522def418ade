package dev.reeve.record.session;

import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Throws if a role could not take a new turn. */
public interface RoleCheck {
  /** The runtime is the session's own, if it has one. */
  void require(String role, @Nullable String runtime);

  /** The same in a project, which may be pinned to a revision of the brain. */
  default void require(String role, @Nullable String runtime, Supplier<Optional<String>> pin) {
    require(role, runtime);
  }
}
