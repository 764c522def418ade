package dev.reeve.cli.rest;

import dev.reeve.base.failure.Failure;
import java.util.Map;
import java.util.Optional;

/** A server that is named by its address, for those who have a token but not the home. */
public final class Remote {
  public static final String VARIABLE = "REEVE_URL";

  private Remote() {}

  /** Without a slash at its end. */
  public static Optional<String> url(Map<String, String> env) {
    String url = env.getOrDefault(VARIABLE, "").strip();
    if (url.isEmpty()) {
      return Optional.empty();
    }
    if (!url.matches("(?i)https?://([a-z0-9_.-]+|\\[[0-9a-f:]+])(:[0-9]{1,5})?(/[\\w./~-]*)?")) {
      throw Failure.invalid(
          "invalid_url", VARIABLE + " must be an address such as https://reeve.example.com.");
    }
    // The token of this machine's home is never sent to another server.
    if (env.getOrDefault("REEVE_API_TOKEN", "").isBlank()) {
      throw Failure.invalid("no_token", VARIABLE + " needs a token in REEVE_API_TOKEN.");
    }
    return Optional.of(url.replaceFirst("/+$", ""));
  }
}
