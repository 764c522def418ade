package dev.reeve.api;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the API needs to know of the process that it runs in. */
public record ApiSettings(
    String token,
    String version,
    Supplier<String> temporal,
    Supplier<@Nullable String> temporalUi,
    Path scratch) {
  @Override
  public String toString() {
    return "ApiSettings[version=" + version + "]";
  }
}
