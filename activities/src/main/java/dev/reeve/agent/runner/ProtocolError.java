package dev.reeve.agent.runner;

/** The runner wrote what the protocol does not allow. */
final class ProtocolError extends Exception {
  private static final long serialVersionUID = 1;

  private final boolean cutOff;

  ProtocolError(String problem) {
    this(problem, false);
  }

  private ProtocolError(String problem, boolean cutOff) {
    super(problem);
    this.cutOff = cutOff;
  }

  static ProtocolError partialLine(int bytes) {
    return new ProtocolError("its output ends in a partial line of " + bytes + " bytes.", true);
  }

  /** Whether a crash explains it, so that another start may do better. */
  boolean isCutOff() {
    return cutOff;
  }
}
