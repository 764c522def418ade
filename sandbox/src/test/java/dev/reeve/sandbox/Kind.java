package dev.reeve.sandbox;

/** The backends. A test class that takes one is part of the suite to which all must conform. */
enum Kind {
  BWRAP,
  PODMAN
}
