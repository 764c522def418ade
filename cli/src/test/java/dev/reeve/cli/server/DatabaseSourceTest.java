package dev.reeve.cli.server;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.ServerSettings;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseSourceTest {
  private static final String URL = "jdbc:postgresql://db.internal/reeve";

  @TempDir private Path root;

  @Test
  void aShellWithoutTheVariableDoesNotFallBackOnTheEmbeddedDatabase() {
    DatabaseSource bare = source("");
    bare.host().home().prepare();
    bare.require(servers(null));

    source(URL).remember();

    assertThatThrownBy(() -> bare.require(servers(null)))
        .hasMessageContaining("REEVE_POSTGRES_URL");
    bare.require(servers(URL));
    bare.remember();
    bare.require(servers(null));
  }

  private DatabaseSource source(String url) {
    return new DatabaseSource(
        new Host(Map.of("REEVE_HOME", root.toString(), "REEVE_POSTGRES_URL", url)));
  }

  private static Config.Servers servers(String url) {
    return new Config.Servers(url, null, null, "default", ServerSettings.PLAIN);
  }
}
