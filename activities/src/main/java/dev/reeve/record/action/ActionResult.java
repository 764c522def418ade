package dev.reeve.record.action;

import java.util.List;

/** How an action ended, and the text and pictures that the model is given for it. */
public record ActionResult(Status status, String output, List<Picture> pictures) {
  /** {@code UNKNOWN} means that the action may or may not have taken effect. */
  public enum Status {
    OK,
    ERROR,
    UNKNOWN
  }

  private static final String DENIAL_START = "Denied, and not run: ";
  private static final String UNKNOWN_START = "Error: outcome unknown. ";

  public ActionResult(Status status, String output) {
    this(status, output, List.of());
  }

  public ActionResult withOutput(String other) {
    return new ActionResult(status, other, pictures);
  }

  public static ActionResult ok(String output) {
    return new ActionResult(Status.OK, output);
  }

  public static ActionResult error(String output) {
    return new ActionResult(Status.ERROR, output);
  }

  public static ActionResult denied(Verdict verdict) {
    return error(DENIAL_START + verdict.reason());
  }

  public static boolean isDenial(String output) {
    return output.startsWith(DENIAL_START);
  }

  /** For where only a result's words are at hand. */
  public static boolean isUnknown(String output) {
    return output.startsWith(UNKNOWN_START);
  }

  public static ActionResult unknown(String cause) {
    return new ActionResult(
        Status.UNKNOWN,
        UNKNOWN_START
            + cause
            + " The call may or may not have taken effect, and it was not repeated. Check before you rely on it.");
  }
}
