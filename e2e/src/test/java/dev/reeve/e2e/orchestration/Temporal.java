package dev.reeve.e2e.orchestration;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.stack.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The real {@code temporal} command. */
public record Temporal(Reeve reeve, String address) {
  public static Temporal embeddedIn(Reeve reeve) {
    return new Temporal(reeve, reeve.server().awaitOutput("Temporal +(\\S+:\\d+)"));
  }

  /** Its payloads. The history is also left in target, for the replay tests of a later release. */
  public List<String> payloadsOf(String workflow, String file) throws IOException {
    String history = run("workflow", "show", "-w", workflow, "-o", "json").expect(0);
    Files.writeString(Path.of("target", file), history);
    return Json.parse(history).node().findValues("data").stream()
        .map(data -> new String(Base64.getDecoder().decode(data.asString()), UTF_8))
        .toList();
  }

  Command.Exit run(String... arguments) {
    // It needs a name for a user whom the machine does not know.
    List<String> line = new ArrayList<>(List.of("env", "USER=tester"));
    line.add(Tools.from(System.getenv()).program("temporal").toString());
    line.addAll(List.of(arguments));
    line.addAll(List.of("--address", address));
    return reeve.machine().start(line).finish();
  }
}
