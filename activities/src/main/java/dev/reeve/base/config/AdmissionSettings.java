package dev.reeve.base.config;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.reeve.base.config.YamlValue.Fields;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code admission} section.
 *
 * @param timeout for one answer of a policy
 * @param ttl after which a reservation lapses
 */
public record AdmissionSettings(@Nullable Service service, Duration timeout, Duration ttl) {
  /** The outside policy, and the roles that it rules on. */
  public record Service(
      Set<String> roles, URI policyUrl, @Nullable URI callbackUrl, @Nullable String tokenEnv) {}

  static AdmissionSettings read(YamlValue section) {
    Fields fields =
        section.fields("roles", "policy-url", "callback-url", "token-env", "timeout", "ttl");
    boolean served =
        Stream.of("roles", "policy-url", "callback-url", "token-env")
            .anyMatch(key -> fields.get(key).isPresent());
    return new AdmissionSettings(
        served ? service(fields) : null,
        fields.get("timeout").map(YamlValue::duration).orElse(Duration.ofSeconds(25)),
        fields.get("ttl").map(YamlValue::duration).orElse(Duration.ofSeconds(30)));
  }

  private static Service service(Fields fields) {
    return new Service(
        fields.require("roles").items().stream().map(YamlValue::text).collect(toUnmodifiableSet()),
        Endpoints.httpUrl(fields.require("policy-url")),
        fields.get("callback-url").map(Endpoints::httpUrl).orElse(null),
        fields.get("token-env").map(Endpoints::variableName).orElse(null));
  }
}
