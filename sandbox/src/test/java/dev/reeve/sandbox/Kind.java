package dev.reeve.sandbox;

/** The backends. */
enum Kind {
  BWRAP,
  PODMAN
}
