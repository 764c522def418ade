package dev.reeve.resource.model;

import static dev.reeve.resource.model.ScriptedProvider.KEY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModelsTest {
  private final Http http = new Http(Map.of());

  @AfterEach
  void close() {
    http.close();
  }

  @ParameterizedTest
  @CsvSource({
    "ANTHROPIC_API_KEY, native:anthropic/claude-sonnet-5-6",
    "OPENAI_API_KEY, native:openai/gpt-6.2-sol",
    "OPENROUTER_API_KEY, native:openrouter/anthropic/claude-sonnet-5.6"
  })
  void theDefaultIsAPricedModelOfTheFirstProviderWithAKey(String variable, String runtime) {
    var environment = new HashMap<>(Map.of("ANTHROPIC_API_KEY", " ", "OPENROUTER_API_KEY", KEY));
    environment.put(variable, KEY);

    var chosen = models(environment).defaultRuntime();

    assertThat(chosen).hasToString(runtime);
    assertThat(new Catalog().find(chosen.first().model())).isNotNull();
  }

  @Test
  void saysWhatToSetWhenThereIsNoKey() {
    var failure = catchThrowableOfType(Failure.class, models(Map.of())::defaultRuntime);

    assertThat(failure.code()).isEqualTo("no_provider");
    assertThat(failure)
        .hasMessageContainingAll(
            "ANTHROPIC_API_KEY, OPENAI_API_KEY, OPENROUTER_API_KEY", "reeve demo");
  }

  @ParameterizedTest
  @CsvSource({
    "openai, missing_key, OPENAI_API_KEY",
    "anthropic, invalid_key, ANTHROPIC_API_KEY",
    "antropic, unknown_provider, 'anthropic, openai, openrouter'"
  })
  void namesWhatStopsAModelFromOpening(String provider, String code, String words) {
    var models = models(Map.of("ANTHROPIC_API_KEY", KEY + "\n" + KEY));

    var failure =
        catchThrowableOfType(
            Failure.class, () -> models.open(new RuntimeChain.Link("native", provider, "m")));

    assertThat(failure.code()).isEqualTo(code);
    assertThat(failure).hasMessageContaining(words).hasMessageNotContaining(KEY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sonnet", "opus", "haiku", "fable"})
  void anAliasHasItsModelsWindow(String alias) {
    var models = models(Map.of("ANTHROPIC_API_KEY", KEY));
    var runtime = new RuntimeChain.Link("native", "anthropic", alias);

    assertThat(models.open(runtime).inputTokenLimit()).isEqualTo(872_000);
  }

  @ParameterizedTest
  @CsvSource({
    "qwen, , , 112000, 16000",
    "qwen, 2000, , 1500, 500",
    "qwen, 2000, 8000, 1000, 1000",
    "claude-haiku-4-5-20251001, , , 136000, 64000",
    "claude-sonnet-5-6, 2000, , 1500, 500",
    "claude-sonnet-5-6, , 4000, 996000, 4000"
  })
  void sharesOutTheWindow(String model, Integer context, Integer output, int in, int out) {
    var base = URI.create("http://local.invalid");
    var provider =
        new Config.Provider("local", Config.Api.OPENAI_CHAT, base, null, context, output);

    var window = Window.of(provider, new Catalog().find(model));

    assertThat(List.of(window.inputTokens(), window.outputTokens())).containsExactly(in, out);
  }

  private Models models(Map<String, String> environment) {
    var providers =
        Map.of(
            "anthropic", provider("anthropic", Config.Api.ANTHROPIC, "ANTHROPIC_API_KEY"),
            "openai", provider("openai", Config.Api.OPENAI_CHAT, "OPENAI_API_KEY"),
            "openrouter", provider("openrouter", Config.Api.OPENAI_CHAT, "OPENROUTER_API_KEY"));
    var config =
        new Config(
            providers, Map.of(), null, Map.of(), null, null, null, null, null, null, null, null,
            null, null);
    return new Models(config, environment, http, ScriptedProvider.NO_LOGINS);
  }

  private static Config.Provider provider(String name, Config.Api api, String variable) {
    return new Config.Provider(name, api, URI.create("http://local.invalid"), variable, null, null);
  }
}
