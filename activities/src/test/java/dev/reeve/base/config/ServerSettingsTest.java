package dev.reeve.base.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerSettingsTest {
  @TempDir private Path home;

  @Test
  void aVariableWinsOverTheFileAndIsCheckedWithoutBeingRepeated() throws IOException {
    String file = "temporal: 'file:7233', temporal-tls: true";

    Config.Servers servers = load(file, Map.of("REEVE_TEMPORAL_ADDRESS", " given:7233\n"));

    assertThat(servers.temporalAddress()).isEqualTo("given:7233");
    assertThat(servers.settings().temporalTls()).isEqualTo(ServerSettings.Tls.USUAL);
    assertThatThrownBy(() -> load(file, Map.of("REEVE_POSTGRES_URL", "postgres://me:hush@db")))
        .hasMessageStartingWith("REEVE_POSTGRES_URL: expected a URL such as jdbc:")
        .hasMessageNotContaining("hush");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          temporal-tls: false, temporal-api-key-env: KEY | only over TLS
          temporal-tls: { cert: /client.pem }            | both cert and key
          redis: "redis://cache", redis-ca: /ca.pem      | needs a rediss:// URL
          """)
  void settingsThatWouldLeaveALinkUnprotectedAreRefused(String servers, String problem) {
    assertThatThrownBy(() -> load(servers, Map.of())).hasMessageContaining(problem);
  }

  private Config.Servers load(String servers, Map<String, String> environment) throws IOException {
    Path file = Files.writeString(home.resolve("reeve.yaml"), "servers: { " + servers + " }");
    return ConfigFile.load(file, environment).servers();
  }
}
