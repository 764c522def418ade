package dev.reeve.record.action;

import java.util.List;

/** The hosts that a jailed process may connect to. */
public sealed interface Reach {
  /** No network at all. */
  record None() implements Reach {}

  /** Lower-case entries of the form {@code host}, {@code *.domain} or {@code host:port}. */
  record Hosts(List<String> entries) implements Reach {}

  /** Every public address, and the private ones that {@code named} lists as {@link Hosts} does. */
  record Unrestricted(List<String> named) implements Reach {}
}
