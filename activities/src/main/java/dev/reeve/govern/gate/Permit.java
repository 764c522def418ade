package dev.reeve.govern.gate;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.Verdict;

/** Proof that one action passed the gate and is journaled as started. Only the gate issues it. */
public interface Permit {
  Action action();

  PermittedCall call();

  /**
   * Judges and journals a connection of the permitted process. It may wait a while for a person.
   * Any thread may call it.
   */
  Verdict connect(String host, int port);

  /** The same for the private address to which an approved name has turned out to lead. */
  default Verdict connectAt(String name, String address, int port) {
    return connect(address, port);
  }

  /** Journals that the proxy refused a connection for a reason of its own. */
  void refused(String host, int port, String reason);
}
