package dev.reeve.base.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TelegramSettingsTest {
  @TempDir Path directory;

  @Test
  void anEmptySectionTurnsItOnAndAnswersNoBusinessChat() throws IOException {
    assertThat(load("")).isNull();
    assertThat(load("telegram:"))
        .isEqualTo(load("telegram: {}"))
        .isEqualTo(
            new TelegramSettings(
                "TELEGRAM_BOT_TOKEN",
                URI.create("https://api.telegram.org"),
                Set.of(),
                "default",
                null,
                new TelegramSettings.Business("business", Set.of(), false),
                "libtdjson.so"));
    assertThat(load("telegram: { business: { chats: all } }").business().all()).isTrue();
    assertThat(load("telegram: { owners: [\"42\", 7000000000] }").owners())
        .containsOnly(42L, 7_000_000_000L);
  }

  @Test
  void aMistakeIsNamedAndAPastedTokenIsNotRepeated() {
    assertThatThrownBy(() -> load("telegram: { owners: [\"@me\"] }"))
        .hasMessageContaining("owners[0]: expected a user's number");
    assertThatThrownBy(() -> load("telegram: { business: { chats: 5 } }"))
        .hasMessageContaining("expected all, or a list");
    assertThatThrownBy(() -> load("telegram: { token-env: \"123:dummy-token\" }"))
        .hasMessageContaining("name of an environment variable")
        .hasMessageNotContaining("dummy");
  }

  private TelegramSettings load(String text) throws IOException {
    return ConfigFile.load(Files.writeString(directory.resolve("reeve.yaml"), text)).telegram();
  }
}
