package dev.reeve.base.config;

import dev.reeve.base.config.YamlValue.Fields;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How outside servers are reached, beyond their addresses.
 *
 * @param temporalTls null for plain text
 * @param redisCa null for the authorities that Java trusts
 */
public record ServerSettings(
    @Nullable Tls temporalTls, @Nullable String temporalKeyEnv, @Nullable Path redisCa) {
  public static final ServerSettings PLAIN = new ServerSettings(null, null, null);

  /** PEM files. What is null has Java's authorities, no client certificate, the address's name. */
  public record Tls(
      @Nullable Path ca, @Nullable Path cert, @Nullable Path key, @Nullable String serverName) {
    static final Tls USUAL = new Tls(null, null, null, null);
  }

  /** A variable wins over the file, since an address may hold a password. */
  static Config.Servers read(YamlValue section, Map<String, String> environment) {
    Fields servers =
        section.fields(
            "postgres",
            "redis",
            "redis-ca",
            "temporal",
            "temporal-namespace",
            "temporal-tls",
            "temporal-api-key-env");
    var given = new Given(servers, environment);
    String key = servers.get("temporal-api-key-env").map(Endpoints::variableName).orElse(null);
    Tls tls =
        servers
            .get("temporal-tls")
            .map(value -> tls(value, key != null))
            .orElse(key == null ? null : Tls.USUAL);
    var read =
        new Config.Servers(
            given.value("postgres", "REEVE_POSTGRES_URL", Endpoints::postgresUrl).orElse(null),
            given.value("redis", "REEVE_REDIS_URL", Endpoints::redisUrl).orElse(null),
            given.value("temporal", "REEVE_TEMPORAL_ADDRESS", Endpoints::hostAndPort).orElse(null),
            given
                .value("temporal-namespace", "REEVE_TEMPORAL_NAMESPACE", YamlValue::text)
                .orElse("default"),
            new ServerSettings(tls, key, path(servers, "redis-ca")));
    if (read.redisUrl() != null && read.redisUrl().startsWith("redis:")) {
      servers
          .get("redis-ca")
          .ifPresent(ca -> {
            throw ca.error("needs a rediss:// URL. A redis:// one is not encrypted.");
          });
    }
    return read;
  }

  private record Given(Fields servers, Map<String, String> environment) {
    Optional<String> value(String key, String variable, Function<YamlValue, String> check) {
      Optional<String> written = servers.get(key).map(check);
      String text = environment.getOrDefault(variable, "").strip();
      if (text.isEmpty()) {
        return written;
      }
      try {
        return Optional.of(
            check.apply(YamlValue.parse(new TextFile("", "invalid_config"), Json.write(text))));
      } catch (Failure wrong) {
        throw Failure.invalid(
            wrong.code(), variable + ": " + wrong.getMessage().replaceFirst("^:\\d+: ", ""));
      }
    }
  }

  private static @Nullable Tls tls(YamlValue value, boolean hasKey) {
    if (!value.isMapping()) {
      boolean on = value.oneOf("value", List.of("true", "false")).equals("true");
      if (!on && hasKey) {
        throw value.error("an API key is sent only over TLS.");
      }
      return on ? Tls.USUAL : null;
    }
    Fields tls = value.fields("ca", "cert", "key", "server-name");
    if (tls.get("cert").isPresent() != tls.get("key").isPresent()) {
      throw value.error("give both cert and key, or neither.");
    }
    return new Tls(
        path(tls, "ca"),
        path(tls, "cert"),
        path(tls, "key"),
        tls.get("server-name").map(YamlValue::text).orElse(null));
  }

  private static @Nullable Path path(Fields fields, String key) {
    return fields.get(key).map(ConfigFile::absolutePath).orElse(null);
  }
}
