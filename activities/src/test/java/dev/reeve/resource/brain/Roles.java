package dev.reeve.resource.brain;

import dev.reeve.base.config.Catalogs;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.ConfigFile;
import java.nio.file.Path;
import java.util.Map;

/** Roles for tests, under a configuration with the MCP servers "tracker" and "wiki". */
public final class Roles {
  static final Path NOWHERE = Path.of("/nonexistent");
  private static final Config DEFAULTS = ConfigFile.load(NOWHERE);

  static final Config CONFIG =
      new Config(
          DEFAULTS.providers(),
          Map.of(),
          Catalogs.of(
              "tracker: {url: 'https://tracker.example/mcp'}",
              "wiki: {url: 'https://wiki.example/mcp'}"),
          Map.of(),
          DEFAULTS.policy(),
          DEFAULTS.sandbox(),
          DEFAULTS.servers(),
          null,
          DEFAULTS.timing(),
          null,
          DEFAULTS.brain(),
          DEFAULTS.retention(),
          DEFAULTS.observability(),
          null);

  private Roles() {}

  /** The first setting is on line 2 of brain/roles/test.md. */
  public static Role with(String... settings) {
    return parse("---\n" + String.join("\n", settings) + "\n---\nWork.");
  }

  /** The same, from the brain in this directory. */
  public static Role in(Path brain, String... settings) {
    return new Brain(brain, CONFIG).parse("test", with(settings).source());
  }

  static Role parse(String source) {
    return new Brain(NOWHERE, CONFIG).parse("test", source);
  }
}
