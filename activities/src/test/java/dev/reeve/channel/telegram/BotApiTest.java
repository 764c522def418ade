package dev.reeve.channel.telegram;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.reeve.base.config.TelegramSettings;
import dev.reeve.base.http.Http;
import dev.reeve.base.http.ScriptedServer;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BotApiTest {
  private final ScriptedServer server = new ScriptedServer();
  private final Http http = new Http(Map.of());
  private final BotApi api =
      new BotApi(
          http,
          new TelegramSettings("TOKEN", server.url(""), Set.of(), "default", null, null, ""),
          Map.of("TOKEN", "1:scripted-token"));

  @AfterEach
  void close() throws Exception {
    http.close();
    server.close();
  }

  @ParameterizedTest
  @CsvSource({
    "404, Not Found, LATER",
    "400, Logged out, LATER",
    "421, Misdirected Request: unallowed token specified, LATER",
    "404, Not Found: method not found, REFUSED",
    "400, Bad Request: chat not found, REFUSED"
  })
  void whatTheWrongServerRefusesIsKeptForTheRightOne(int code, String words, BotFailure.Kind kind) {
    String body = "{\"ok\":false,\"error_code\":%d,\"description\":\"%s\"}".formatted(code, words);
    server.script = request -> request.reply(code, "application/json", body);

    assertThat(catchThrowableOfType(BotFailure.class, api::username).kind()).isEqualTo(kind);
  }

  @Test
  void aFileOnTheServersOwnDiskIsNotAskedFor() {
    server.script =
        request -> request.replyJson("{\"ok\":true,\"result\":{\"file_path\":\"/data/a.jpg\"}}");

    assertThatThrownBy(() -> api.download("a")).hasMessageContaining("--local");
    assertThat(server.requests).hasSize(1);
  }
}
