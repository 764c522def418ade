package dev.reeve.record.journal;

/** The writer's epoch is over: its turn was stopped or taken over, and it must do nothing more. */
public final class Fenced extends RuntimeException {
  Fenced(Claim claim) {
    super("Epoch " + claim.epoch() + " of " + claim.owner() + " is over");
  }
}
