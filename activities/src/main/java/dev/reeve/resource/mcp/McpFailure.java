package dev.reeve.resource.mcp;

/** A request that gave no result. The message is a whole sentence, and holds no token. */
final class McpFailure extends Exception {
  /** What is known of the request. */
  enum Kind {
    /** It never arrived, or could not be authorised. */
    FAILED,
    /** The server answered it with an error. */
    REFUSED,
    /** The server had forgotten the session, and so did not carry it out. */
    SESSION_EXPIRED,
    /** The server did not carry it out, and will not before a person has signed in. */
    CONSENT_NEEDED,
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

  Kind kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
