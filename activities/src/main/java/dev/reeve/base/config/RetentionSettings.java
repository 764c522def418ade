package dev.reeve.base.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The {@code retention} section of reeve.yaml. What has no age is kept for ever. */
public record RetentionSettings(
    @Nullable Duration sessions,
    @Nullable Duration runs,
    @Nullable Duration artifacts,
    @Nullable Duration trialWorkspaces) {
  public static final RetentionSettings DEFAULT =
      new RetentionSettings(null, null, null, Duration.ofDays(14));

  /** These settings, with the ages that the section gives in place of their own. */
  public RetentionSettings with(YamlValue section) {
    YamlValue.Fields given = section.fields("sessions", "runs", "artifacts", "trial-workspaces");
    return new RetentionSettings(
        age(given, "sessions", sessions),
        age(given, "runs", runs),
        age(given, "artifacts", artifacts),
        age(given, "trial-workspaces", trialWorkspaces));
  }

  private static @Nullable Duration age(
      YamlValue.Fields given, String key, @Nullable Duration otherwise) {
    YamlValue age = given.get(key).orElse(null);
    if (age == null) {
      return otherwise;
    }
    return age.text().equalsIgnoreCase("forever") ? null : age.duration();
  }
}
