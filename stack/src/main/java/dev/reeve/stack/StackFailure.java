package dev.reeve.stack;

/** The home, the tools or a server cannot be used. The message is safe to show and names why. */
public final class StackFailure extends RuntimeException {
  private final String explanation;

  StackFailure(String explanation) {
    super(explanation);
    this.explanation = explanation;
  }

  StackFailure(String context, Exception cause) {
    super(cause);
    this.explanation = context + ": " + cause;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
