package dev.reeve.resource.oauth;

import com.google.common.base.Splitter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A server's demand for a token, or for one that allows more.
 *
 * @param metadataUrl where it says that its RFC 9728 document is
 */
public record Challenge(boolean wantsMoreScope, List<String> scopes, @Nullable String metadataUrl) {
  static final Challenge NONE = new Challenge(false, List.of(), null);

  private static final int MOST_SCOPES = 200;

  /** A scheme, or a parameter with a quoted or a bare value. */
  private static final Pattern PART =
      Pattern.compile("([\\w.-]++)(?:\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s,]*+)))?");

  private static final Pattern SCOPE = Pattern.compile("[!#-\\[\\]-~]{1,500}");
  private static final Pattern ADDRESS = Pattern.compile("[!-~]{1,2000}");

  /** Empty for a refusal that no token would lift. */
  public static Optional<Challenge> of(int status, String authenticateHeader) {
    Map<String, String> bearer = bearerParameters(authenticateHeader);
    boolean more = "insufficient_scope".equals(bearer.get("error"));
    if (status != 401 && !(status == 403 && more)) {
      return Optional.empty();
    }
    String metadata = bearer.getOrDefault("resource_metadata", "");
    return Optional.of(
        new Challenge(
            more,
            scopes(bearer.getOrDefault("scope", "")),
            ADDRESS.matcher(metadata).matches() ? metadata : null));
  }

  static List<String> scopes(String spaced) {
    return Splitter.on(' ')
        .splitToStream(spaced)
        .filter(SCOPE.asMatchPredicate())
        .distinct()
        .limit(MOST_SCOPES)
        .toList();
  }

  private static Map<String, String> bearerParameters(String header) {
    Map<String, String> parameters = new HashMap<>();
    boolean bearer = false;
    for (Matcher part = PART.matcher(header); part.find(); ) {
      String name = part.group(1).toLowerCase(Locale.ROOT);
      String value =
          part.group(2) == null ? part.group(3) : part.group(2).replaceAll("\\\\(.)", "$1");
      if (value == null) {
        bearer = name.equals("bearer");
      } else if (bearer) {
        parameters.putIfAbsent(name, value);
      }
    }
    return parameters;
  }
}
