package dev.reeve.resource.mcp;

/** A request that gave no result. The message is a whole sentence, and holds no token. */
final class McpFailure extends Exception {
  /** What is known of the request. */
  enum Kind {
    /** It never arrived, or the server answered it with an error. */
    FAILED,
    /** The server had forgotten the session, and so did not carry it out. */
    SESSION_EXPIRED,
    /** It may have been carried out. */
    UNANSWERED
  }

  private final Kind kind;
  private final String explanation;

  McpFailure(Kind kind, String explanation) {
    super(explanation);
    this.kind = kind;
    this.explanation = explanation;
  }

  boolean outcomeUnknown() {
    return kind == Kind.UNANSWERED;
  }

  boolean sessionExpired() {
    return kind == Kind.SESSION_EXPIRED;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
