package dev.reeve.sandbox;

/** A jail could not be built or ended. The message is for the operator. */
public final class SandboxException extends RuntimeException {
  private final String explanation;
  private final boolean unsupported;

  private SandboxException(String explanation, boolean unsupported) {
    super(explanation);
    this.explanation = explanation;
    this.unsupported = unsupported;
  }

  SandboxException(String explanation) {
    this(explanation, false);
  }

  SandboxException(String problem, Exception cause) {
    this(problem + ": " + cause);
    initCause(cause);
  }

  static SandboxException unsupported(String explanation) {
    return new SandboxException(explanation, true);
  }

  /** Whether the backend, its image or something that it was to enforce is missing here. */
  public boolean isUnsupported() {
    return unsupported;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
