package dev.reeve.base.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  private static final String FULL =
      """
      providers:
        local: { api: openai-chat, base-url: "http://127.0.0.1:8080/v1/", context-tokens: 128_000 }
        anthropic:
          max-output-tokens: 4096
      prices:
        local/org/model:8b: { input: 0.5, output: 2, cache-read: 0.05 }
      mcp:
        tracker: { url: "http://127.0.0.1:9000/mcp", token-env: TRACKER_TOKEN }
      policy: { model: "native:local/org/model:8b", uncertainty: ask, timeout: 500ms }
      sandbox: { process-timeout: 3d, read-only: [/opt/data/] }
      servers: { postgres: "jdbc:postgresql://db/reeve", redis: "redis://cache", temporal: "t:7233" }
      timing: { sweep: 1s, idle: 72h } # café
      """;

  @TempDir Path home;

  @Test
  void aMissingFileGivesTheDefaults() {
    Config config = ConfigFile.load(home.resolve("reeve.yaml"));

    assertThat(config.providers().keySet())
        .containsExactly("anthropic", "openai", "openrouter", "ollama");
    assertThat(config.providers().get("ollama").apiKeyEnv()).isNull();
    assertThat(config.policy())
        .isEqualTo(new Config.Policy(null, Config.Uncertainty.DENY, Duration.ofSeconds(30)));
    assertThat(config.sandbox())
        .isEqualTo(new Config.Jail(Duration.ofMinutes(30), List.of(), List.of(), Map.of()));
    assertThat(config.servers())
        .isEqualTo(new Config.Servers(null, null, null, "default", ServerSettings.PLAIN));
    assertThat(config.timing())
        .isEqualTo(
            new Config.Timing(
                Duration.ofSeconds(15),
                Duration.ofSeconds(10),
                50,
                Duration.ofHours(1),
                Duration.ofSeconds(20),
                Duration.ofMinutes(2),
                Duration.ofMinutes(2),
                Duration.ofSeconds(5)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "# nothing\n", "---\n", "providers:\nmcp:\npolicy:\n"})
  void anEmptyFileOrSectionGivesTheDefaults(String text) throws IOException {
    assertThat(load(text)).isEqualTo(ConfigFile.load(home.resolve("missing")));
  }

  @Test
  void everyKeyIsRead() throws IOException {
    Config config = load(FULL);

    assertThat(config.providers().get("local"))
        .isEqualTo(
            new Config.Provider(
                "local",
                Config.Api.OPENAI_CHAT,
                URI.create("http://127.0.0.1:8080/v1"),
                null,
                128_000,
                null));
    assertThat(config.providers().get("anthropic"))
        .isEqualTo(
            new Config.Provider(
                "anthropic",
                Config.Api.ANTHROPIC,
                URI.create("https://api.anthropic.com"),
                "ANTHROPIC_API_KEY",
                null,
                4096));
    BigDecimal input = new BigDecimal("0.5");
    assertThat(config.prices().get("local/org/model:8b"))
        .isEqualTo(new Config.Price(input, BigDecimal.TWO, new BigDecimal("0.05"), input));
    McpServer tracker = config.mcp().require("tracker");
    assertThat(tracker.timeout()).isEqualTo(Duration.ofMinutes(5));
    assertThat(tracker.place())
        .extracting("url", "tokenEnv")
        .containsExactly(URI.create("http://127.0.0.1:9000/mcp"), "TRACKER_TOKEN");
    RuntimeChain model =
        new RuntimeChain(List.of(new RuntimeChain.Link("native", "local", "org/model:8b")));
    assertThat(config.policy())
        .isEqualTo(new Config.Policy(model, Config.Uncertainty.ASK, Duration.ofMillis(500)));
    assertThat(config.sandbox())
        .isEqualTo(
            new Config.Jail(
                Duration.ofDays(3), List.of(Path.of("/opt/data")), List.of(), Map.of()));
    assertThat(config.servers())
        .isEqualTo(
            new Config.Servers(
                "jdbc:postgresql://db/reeve",
                "redis://cache",
                "t:7233",
                "default",
                ServerSettings.PLAIN));
    assertThat(config.timing())
        .isEqualTo(
            new Config.Timing(
                Duration.ofSeconds(1),
                Duration.ofSeconds(10),
                50,
                Duration.ofDays(3),
                Duration.ofSeconds(20),
                Duration.ofMinutes(2),
                Duration.ofMinutes(2),
                Duration.ofSeconds(5)));
  }

  @Test
  void theStarterChangesNothingUntilUncommentedAndOverwritesNothing() throws IOException {
    Path file = home.resolve("new/reeve.yaml");
    ConfigFile.createIfMissing(file);
    assertThat(ConfigFile.load(file)).isEqualTo(load(""));

    String starter = Files.readString(file);
    Files.writeString(file, starter.substring(starter.indexOf("##")).replaceAll("(?m)^# ", ""));
    ConfigFile.createIfMissing(file);
    assertThat(ConfigFile.load(file).mcp().names()).containsExactly("tracker");
  }

  @Test
  void aFileSavedOnWindowsOrCopiedFromAPageReadsTheSame() throws IOException {
    Config clean = load(FULL);

    assertThat(load("\uFEFF" + FULL.replace("\n", "\r\n"))).isEqualTo(clean);
    assertThat(load(FULL.replace(' ', '\u00A0'))).isEqualTo(clean);
    assertThat(load(FULL.getBytes(UTF_16))).isEqualTo(clean);
    assertThatThrownBy(() -> load(FULL.getBytes(ISO_8859_1)))
        .hasMessageContaining("Save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          provider: {} => 1: unknown key "provider". Did you mean "providers"?
          timing:¶  swep: 1s => 2: timing: unknown key "swep". Did you mean "sweep"?
          timing: {}¶timing: {} => 2: timing: duplicate key; it is also on line 1
          timing: { sweep: 15 } => 1: timing.sweep: expected a whole number and a unit
          timing: { sweep: 0s } => timing.sweep: must be from 1ms
          timing: { sweep: } => timing.sweep: has no value
          timing: { sweep:1s } => Put a space after the colon
          timing: [1s] => timing: expected keys and values
          timing:¶\tsweep: 1s => 2: not valid YAML
          timing: { sweep: 1s¶mcp: {} => from line 1
          timing: {}¶---¶mcp: {} => 2: not valid YAML
          timing: {}¶\007x => 2: remove the control character U+0007
          timing: !!java.io.File x => not valid YAML
          sandbox: { read-only: /opt } => sandbox.read-only: expected a list
          sandbox: { read-only: [data] } => sandbox.read-only[0]: expected a path that starts with /
          providers: { antropic: { api-key-env: KEY } } => Did you mean "anthropic"?
          providers: { openai: { api: openai } } => Did you mean "openai-chat"?
          providers: { openai: { base-url: "localhost:80" } } => starts with http://
          providers: { openai: { context-tokens: 128k } } => expected a whole number from 1
          prices: { gpt: { input: 1, output: 1 } } => provider/model
          prices: { opnai/gpt: { input: 1, output: 1 } } => Did you mean "openai"?
          prices: { openai/gpt: { input: 1 } } => the key "output" is missing
          prices: { openai/gpt: { input: -1, output: 1 } } => input: expected a number of 0 or more
          mcp: { a__b: { url: "http://x" } } => mcp.a__b: a name is
          policy: { uncertainty: allow } => Known: deny, ask.
          policy: { model: gpt } => policy.model: a runtime is harness:provider/model
          policy: { model: "claud:anthropic/x" } => unknown harness "claud"
          policy: { model: "native:olama/x" } => Did you mean "ollama"?
          policy: { model: "native:ollama/x > native:ollama/x" } => stands twice
          servers: { postgres: "postgres://db" } => jdbc:postgresql:
          servers: { temporal: "http://t:7233" } => expected host:port
          """)
  void aMistakeNamesItsFileLineAndKey(String text, String message) {
    assertThatThrownBy(() -> load(text.replace('¶', '\n')))
        .isInstanceOfSatisfying(
            Failure.class, it -> assertThat(it.code()).isEqualTo("invalid_config"))
        .hasMessageStartingWith(home.resolve("reeve.yaml") + ":")
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "api-key-env: sk-ant-S3CRET",
        "api-key-env: gsk_S3CRET",
        "api-key-env: AKIAS3CRET0000000000",
        "api-key: S3CRET",
        "api-key-env:S3CRET",
        "api-key-env: \"S3CRET",
        "api-key-env: *S3CRET",
        "base-url: \"https://me:S3CRET@host\"",
        "base-url: S3CRET x"
      })
  void aPastedKeyIsRefusedAndNeverRepeated(String entry) {
    assertThatThrownBy(() -> load("providers: { openai: { " + entry + " } }"))
        .isInstanceOf(Failure.class)
        .hasMessageNotContaining("S3CRET")
        .hasNoCause();
  }

  @Test
  void filesPastALimitAreRefused() {
    assertThatThrownBy(() -> load("#".repeat(TextFile.MAX_BYTES + 1)))
        .hasMessageContaining("larger than 1 MiB");
    assertThatThrownBy(() -> load("mcp: " + "[\n".repeat(10_000)))
        .hasMessageContaining("past a limit");
    assertThatThrownBy(() -> load("a: &a [x]\nb: [" + "*a, ".repeat(51) + "]"))
        .hasMessageContaining("past a limit");
  }

  @Test
  void aFileThatCannotBeReadIsNotTakenForMissing() throws IOException {
    Path dangling = Files.createSymbolicLink(home.resolve("link"), home.resolve("gone"));

    assertThatThrownBy(() -> ConfigFile.load(dangling)).hasMessageContaining("symbolic link");
    assertThatThrownBy(() -> ConfigFile.load(home)).hasMessageContaining("cannot be read");
  }

  @Test
  void aRuntimeWithFallbacksParses() {
    assertThat(RuntimeChain.parse("claude:anthropic/sonnet>native:local/a/b:c"))
        .hasToString("claude:anthropic/sonnet > native:local/a/b:c");
  }

  private Config load(String text) throws IOException {
    return load(text.getBytes(UTF_8));
  }

  private Config load(byte[] bytes) throws IOException {
    return ConfigFile.load(Files.write(home.resolve("reeve.yaml"), bytes));
  }
}
