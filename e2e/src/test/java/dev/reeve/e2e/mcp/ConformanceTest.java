package dev.reeve.e2e.mcp;

import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("mcp")
@ExtendWith(SharedReeve.class)
class ConformanceTest {
  @Test
  void explore(Reeve reeve) throws IOException {
    for (String version : new String[] {"stable", "next"}) {
      try (var client = new ConformanceClient(reeve)) {
        Command.Exit exit =
            reeve
                .machine()
                .start(
                    Peers.node(
                        Peers.MODULES
                            .resolve("conformance-" + version + "/dist/index.js")
                            .toString(),
                        "client",
                        "--command",
                        client.command(),
                        "--suite",
                        "all",
                        "--timeout",
                        "100000",
                        "-o",
                        "/tmp/w/mcp-scratch/out-" + version))
                .finish();
        java.nio.file.Files.writeString(
            java.nio.file.Path.of("/tmp/w/mcp-scratch/" + version + ".txt"),
            exit.out()
                + exit.err()
                + new java.util.TreeMap<>(client.outcomes())
                    .entrySet().stream().map(e -> "\nOUT " + e).toList());
      }
    }
  }
}
