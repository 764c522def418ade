package dev.reeve.resource.oauth;

import com.nimbusds.oauth2.sdk.util.URLUtils;
import dev.reeve.base.failure.Failure;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The address at which a sign-in ends, as a browser requests it or a person pastes it. */
public record Callback(
    String state, @Nullable String code, @Nullable String error, @Nullable String issuer) {
  private static final int LONGEST = 16 * 1024;

  /** It ends where quotes, brackets or a fragment begin. */
  private static final Pattern QUERY = Pattern.compile("\\?([^\\s#<>\"'`]*+)");

  /** How every state begins: with the header of an HS256 signature. */
  private static final String OUR_STATE = "state=eyJhbGciOiJIUzI1NiJ9.";

  /** Whether the text holds one, and so a code that no agent may see. */
  public static boolean isIn(String text) {
    return text.contains(OUR_STATE) && (text.contains("code=") || text.contains("error="));
  }

  static Callback parse(String pasted) {
    if (pasted.length() > LONGEST) {
      throw Attempts.altered();
    }
    for (Matcher query = QUERY.matcher(pasted); query.find(); ) {
      if (query.group(1).contains("state=")) {
        return of(query.group(1));
      }
    }
    throw Attempts.altered();
  }

  private static Callback of(String query) {
    Map<String, List<String>> parameters;
    try {
      parameters = URLUtils.parseParameters(query);
    } catch (IllegalArgumentException _) {
      throw Attempts.altered();
    }
    String state = only(parameters, "state");
    String code = only(parameters, "code");
    String error = only(parameters, "error");
    if (state == null) {
      throw Attempts.altered();
    }
    if (error == null && (code == null || code.isBlank())) {
      throw Failure.invalid(
          "oauth_callback_invalid",
          "That address has no code. Open the link, sign in, and copy the address that you end at.");
    }
    return new Callback(state, code, error, only(parameters, "iss"));
  }

  private static @Nullable String only(Map<String, List<String>> parameters, String name) {
    List<String> values = parameters.getOrDefault(name, List.of());
    if (values.size() > 1) {
      throw Attempts.altered();
    }
    return values.isEmpty() ? null : values.getFirst();
  }

  @Override
  public String toString() {
    return "Callback";
  }
}
