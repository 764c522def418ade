package dev.reeve.base.http;

/** An exchange that gave no whole reply. */
public final class HttpFailure extends Exception {
  private final boolean mayHaveArrived;
  private final String explanation;

  HttpFailure(boolean mayHaveArrived, String explanation) {
    super(explanation);
    this.mayHaveArrived = mayHaveArrived;
    this.explanation = explanation;
  }

  /** False only when no byte of the request's body left this process. */
  public boolean mayHaveArrived() {
    return mayHaveArrived;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
