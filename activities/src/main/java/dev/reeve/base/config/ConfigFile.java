package dev.reeve.base.config;

import static java.util.Collections.unmodifiableMap;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.config.YamlValue.Fields;
import dev.reeve.base.failure.Failure;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads reeve.yaml. */
public final class ConfigFile {
  private ConfigFile() {}

  /**
   * A missing or empty file gives the defaults.
   *
   * @throws Failure {@code invalid_config}, naming the line and key
   */
  public static Config load(Path file) {
    return load(file, Map.of());
  }

  /** The same, with the servers that the environment names. */
  public static Config load(Path file, Map<String, String> environment) {
    TextFile source = new TextFile(file.toString(), "invalid_config");
    NamedFiles.ofYaml(file.resolveSibling("."))
        .lookalikeOf(String.valueOf(file.getFileName()))
        .ifPresent(other -> {
          throw Failure.invalid(
              "invalid_config",
              "%s is not read. Move its settings to %s, and remove it."
                  .formatted(file.resolveSibling(other), file.getFileName()));
        });
    Fields root =
        YamlValue.parse(source, source.read(file).orElse(""))
            .fields(
                "providers",
                "prices",
                "mcp",
                "forges",
                "policy",
                "sandbox",
                "servers",
                "memory",
                "timing",
                "admission",
                "brain",
                "retention",
                "observability",
                "telegram");
    Map<String, Config.Provider> providers = Providers.read(root.section("providers"));
    return new Config(
        providers,
        prices(root.section("prices"), providers.keySet()),
        new McpCatalog(McpSettings.section(root.section("mcp")), file.resolveSibling("mcp")),
        forges(root.section("forges")),
        policy(root.section("policy"), providers.keySet()),
        sandbox(root.section("sandbox")),
        ServerSettings.read(root.section("servers"), environment),
        EmbeddingSettings.read(root.section("memory"), providers),
        timing(root.section("timing")),
        AdmissionSettings.read(root.section("admission")),
        BrainSettings.read(root.section("brain")),
        RetentionSettings.DEFAULT.with(root.section("retention")),
        ObservabilitySettings.read(root.section("observability")),
        root.get("telegram").map(TelegramSettings::read).orElse(null));
  }

  /** Writes a starter in which everything is commented out. */
  public static void createIfMissing(Path file) {
    TextFile.createIfMissing(file, ConfigFile.class, "reeve.yaml");
  }

  private static Map<String, Config.Price> prices(YamlValue section, Set<String> providers) {
    Map<String, Config.Price> prices = new LinkedHashMap<>();
    section.entries().forEach((model, entry) -> prices.put(model, price(model, entry, providers)));
    return unmodifiableMap(prices);
  }

  private static Config.Price price(String model, YamlValue entry, Set<String> providers) {
    int slash = model.indexOf('/');
    if (slash < 1 || slash == model.length() - 1) {
      throw entry.error("name the model as provider/model.");
    }
    String provider = model.substring(0, slash);
    if (!providers.contains(provider)) {
      throw entry.error("unknown provider. " + Suggestion.among(provider, providers));
    }
    Fields price = entry.fields("input", "output", "cache-read", "cache-write");
    BigDecimal input = price.require("input").decimal();
    return new Config.Price(
        input,
        price.require("output").decimal(),
        price.get("cache-read").map(YamlValue::decimal).orElse(input),
        price.get("cache-write").map(YamlValue::decimal).orElse(input));
  }

  private static Config.Policy policy(YamlValue section, Set<String> providers) {
    Fields policy = section.fields("model", "uncertainty", "timeout");
    return new Config.Policy(
        policy
            .get("model")
            .map(model -> model.as(text -> RuntimeChain.parse(text).usableWith(providers)))
            .orElse(null),
        policy
            .get("uncertainty")
            .map(value -> value.choice(Config.Uncertainty.class))
            .orElse(Config.Uncertainty.DENY),
        duration(policy, "timeout", Duration.ofSeconds(30)));
  }

  private static Config.Jail sandbox(YamlValue section) {
    Fields sandbox =
        section.fields(
            "process-timeout",
            "read-only",
            "writable",
            "env",
            "backend",
            "image",
            "user",
            "workspace",
            "cpus",
            "memory");
    return new Config.Jail(
        duration(sandbox, "process-timeout", Duration.ofMinutes(30)),
        absolutePaths(sandbox.section("read-only")),
        absolutePaths(sandbox.section("writable")),
        variables(sandbox.section("env")),
        SandboxBackend.read(sandbox));
  }

  static List<Path> absolutePaths(YamlValue list) {
    return list.items().stream().map(ConfigFile::absolutePath).toList();
  }

  private static Map<String, String> variables(YamlValue section) {
    Map<String, String> variables = new LinkedHashMap<>();
    section
        .entries()
        .forEach((name, value) -> {
          if (!name.matches("[A-Za-z_]\\w*") || value.text().contains("\0")) {
            throw value.error(
                "expected a variable's name, of letters, digits and _, and its text.");
          }
          variables.put(name, value.text());
        });
    return unmodifiableMap(variables);
  }

  private static Map<String, Config.Forge> forges(YamlValue section) {
    Map<String, Config.Forge> forges = new LinkedHashMap<>();
    section
        .entries()
        .forEach((host, entry) ->
            forges.put(host.toLowerCase(Locale.ROOT), forge(host.toLowerCase(Locale.ROOT), entry)));
    return unmodifiableMap(forges);
  }

  private static Config.Forge forge(String host, YamlValue entry) {
    if (!host.matches("[\\w.-]+(:\\d{1,5})?")) {
      throw entry.error("name a forge by the host of its remotes, such as git.example.com.");
    }
    Fields forge = entry.fields("kind", "api-url", "token-env");
    return new Config.Forge(
        host,
        forge.require("kind").choice(Config.ForgeKind.class),
        forge.get("api-url").map(Endpoints::httpUrl).orElse(null),
        forge.get("token-env").map(Endpoints::variableName).orElse(null));
  }

  static Path absolutePath(YamlValue value) {
    String path = value.text();
    if (path.startsWith("~/")) {
      path =
          requireNonNullElse(System.getenv("HOME"), System.getProperty("user.home"))
              + path.substring(1);
    }
    if (!path.startsWith("/") || path.contains("\0")) {
      throw value.error("expected a path that starts with / or ~/.");
    }
    return Path.of(path).normalize();
  }

  private static Config.Timing timing(YamlValue section) {
    Fields timing =
        section.fields(
            "sweep",
            "heartbeat-timeout",
            "heartbeating-turns",
            "idle",
            "connection-wait",
            "harness-silence",
            "harness-warm",
            "drain");
    return new Config.Timing(
        duration(timing, "sweep", Duration.ofSeconds(15)),
        duration(timing, "heartbeat-timeout", Duration.ofSeconds(10)),
        timing.get("heartbeating-turns").map(turns -> (int) turns.count(10_000)).orElse(50),
        duration(timing, "idle", Duration.ofHours(1)),
        duration(timing, "connection-wait", Duration.ofSeconds(20)),
        duration(timing, "harness-silence", Duration.ofMinutes(2)),
        duration(timing, "harness-warm", Duration.ofMinutes(2)),
        duration(timing, "drain", Duration.ofSeconds(5)));
  }

  private static Duration duration(Fields fields, String key, Duration otherwise) {
    return fields.get(key).map(YamlValue::duration).orElse(otherwise);
  }
}
