package dev.reeve.govern.gate;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.Verdict;

/** Proof that one action passed the gate and is journaled as started. Only the gate issues it. */
public interface Permit {
  Action action();

  /** Judges and journals a connection of the permitted process. Any thread may call it. */
  Verdict connect(String host, int port);
}
