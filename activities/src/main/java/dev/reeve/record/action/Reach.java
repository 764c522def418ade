package dev.reeve.record.action;

import java.util.List;

/** The hosts that a jailed process may connect to. */
public sealed interface Reach {
  /** No network at all. */
  record None() implements Reach {}

  /** Lower-case entries of the form {@code host}, {@code *.domain} or {@code host:port}. */
  record Hosts(List<String> entries) implements Reach {}

  /**
   * The hosts that {@code named} lists as {@link Hosts} does, and any other that a person grants.
   */
  record Asking(List<String> named) implements Reach {}

  /** Every public address, and the private ones that {@code named} lists as {@link Hosts} does. */
  record Unrestricted(List<String> named) implements Reach {}

  /** The entries that it lists. */
  default List<String> listed() {
    return switch (this) {
      case None _ -> List.of();
      case Hosts hosts -> hosts.entries();
      case Asking asking -> asking.named();
      case Unrestricted open -> open.named();
    };
  }
}
