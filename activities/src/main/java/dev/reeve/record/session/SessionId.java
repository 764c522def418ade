package dev.reeve.record.session;

import dev.reeve.base.failure.Failure;
import java.util.Optional;
import java.util.regex.Pattern;

/** A session's id, which is safe as a file name and in a URL. */
public record SessionId(String value) {
  static final String OWNER_PREFIX = "session/";

  private static final Pattern FORM = Pattern.compile("[A-Za-z0-9][A-Za-z0-9._-]{0,127}");

  public SessionId {
    if (!FORM.matcher(value).matches()) {
      throw Failure.invalid(
          "invalid_id",
          "A session id is 1 to 128 letters, digits, '.', '_' and '-', starting with a letter or digit.");
    }
  }

  public static Optional<SessionId> ofOwner(String owner) {
    return owner.startsWith(OWNER_PREFIX)
            && FORM.matcher(owner.substring(OWNER_PREFIX.length())).matches()
        ? Optional.of(new SessionId(owner.substring(OWNER_PREFIX.length())))
        : Optional.empty();
  }

  /** The name of its journal and of its workflow. */
  public String owner() {
    return OWNER_PREFIX + value;
  }
}
