package dev.reeve.api;

import org.jspecify.annotations.Nullable;

/** What the API needs to know of the process that it runs in. */
public record ApiSettings(String token, String version, @Nullable String temporalUi) {
  @Override
  public String toString() {
    return "ApiSettings[version=" + version + "]";
  }
}
