package dev.reeve.e2e.console;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Reeve;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs one file of the console's Playwright tests against a Reeve. */
public final class Browser {
  private static final Path CONSOLE = Path.of("../api/console").toAbsolutePath().normalize();

  private Browser() {}

  static Command start(Reeve reeve, String file, Map<String, String> names) {
    Map<String, String> world = new HashMap<>(names);
    world.put("url", reeve.api().url());
    world.put("token", reeve.token());
    return reeve
        .machine()
        .start(
            List.of(
                "env",
                "--chdir=" + CONSOLE,
                "PATH=" + System.getenv("PATH"),
                "CONSOLE_WORLD=" + Json.write(world),
                Launcher.tools().program("node").toString(),
                "--test-reporter=spec",
                "test/" + file + ".test.ts"));
  }

  public static void pass(Reeve reeve, String file, Map<String, String> names) {
    System.out.print(start(reeve, file, names).finish().expect(0));
  }
}
