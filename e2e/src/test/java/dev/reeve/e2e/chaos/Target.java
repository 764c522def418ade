package dev.reeve.e2e.chaos;

import java.util.List;

/** One program of the cluster, which a fault can strike. */
interface Target {
  /** Its main process first. */
  List<ProcessHandle> processes();

  /** Returns once it serves again, after a kill. */
  void revive();
}
