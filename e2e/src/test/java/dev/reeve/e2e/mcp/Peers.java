package dev.reeve.e2e.mcp;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The outside programs of these tests, and sessions that use one of their servers. */
public final class Peers {
  public static final Path MODULES =
      Path.of(Objects.requireNonNull(System.getenv("REEVE_TEST_PEERS")));
  public static final Path SCRIPTS = Path.of("src/test/resources/mcp").toAbsolutePath();
  public static final String NODE = Tools.from(System.getenv()).program("node").toString();
  static final String EVERYTHING =
      MODULES.resolve("@modelcontextprotocol/server-everything/dist/index.js").toString();

  private Peers() {}

  /** A command line whose servers listen on loopback alone. */
  static List<String> node(String... arguments) {
    List<String> line = new ArrayList<>();
    line.addAll(List.of(NODE, "--require", SCRIPTS.resolve("loopback-only.cjs").toString()));
    line.addAll(List.of(arguments));
    return line;
  }

  static Session session(Reeve reeve, String server, Script script, String profile) {
    return session(reeve, server, "native:chat/" + script.name(), profile);
  }

  static Session session(Reeve reeve, String server, String runtime, String profile) {
    String role = unique("role");
    reeve
        .machine()
        .write(
            reeve.roleFile(role),
            """
            ---
            runtime: %s
            profile: %s
            mcp: [%s]
            ---
            You are under test.
            """
                .formatted(runtime, profile, server));
    return reeve.session(role);
  }
}
