package dev.reeve.sandbox;

/** A jail could not be built or ended. The message is for the operator. */
public final class SandboxException extends RuntimeException {
  private final String explanation;

  SandboxException(String explanation) {
    super(explanation);
    this.explanation = explanation;
  }

  SandboxException(String problem, Exception cause) {
    this(problem + ": " + cause);
    initCause(cause);
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
