package dev.reeve.agent.runner;

/** The runner has exited or gone silent before its turn's end. */
final class RunnerGone extends Exception {
  private static final long serialVersionUID = 1;

  RunnerGone(String how) {
    super(how);
  }
}
