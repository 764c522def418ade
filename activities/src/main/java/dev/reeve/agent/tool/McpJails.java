package dev.reeve.agent.tool;

import dev.reeve.base.config.Config;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.mcp.LocalServers;
import dev.reeve.sandbox.Bubblewrap;
import dev.reeve.sandbox.JailSpec;
import dev.reeve.sandbox.JailedProcess;
import dev.reeve.sandbox.Mount;
import dev.reeve.sandbox.Network;
import dev.reeve.sandbox.Sandbox;
import dev.reeve.sandbox.SandboxException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;

/**
 * Jails stdio servers. Each has its own processes, network and directories, so that no agent can
 * read its keys, and it is given nothing of any session.
 */
public record McpJails(Jails.Host host) implements LocalServers {
  private static final Duration LIFE = Duration.ofDays(365);
  private static final int MOST_REFUSALS_NAMED = 5;

  /** Its variables come first on its input, since any user of the host can read a command line. */
  private static final String START =
      """
      while IFS= read -r -d '' _pair && [ -n "$_pair" ]; do export -- "$_pair"; done
      exec -- "$@"
      """;

  @Override
  public Running start(
      String name, McpServer.Local program, McpServer.Values values, Path directory)
      throws InterruptedException {
    List<String> command = new ArrayList<>(List.of("/bin/bash", "--norc", "-c", START, "bash"));
    command.add(program.command());
    command.addAll(values.args());
    var refused = new RefusedHosts(new ConcurrentSkipListSet<>());
    try {
      var storage =
          new JailSpec.Storage(
              created(directory, "work"),
              created(directory, "home"),
              created(directory, "tmp"),
              mounts(program),
              List.of());
      var spec =
          new JailSpec(
              "mcp/" + name, command, Map.of(), storage, network(program, refused), Set.of(), LIFE);
      return new Running(given(sandbox().start(spec), values.env()), refused::inWords);
    } catch (IOException | SandboxException e) {
      throw new Failure(Failure.Kind.UNAVAILABLE, "jail_unavailable", "Its jail failed: " + e, e);
    }
  }

  private static JailedProcess given(JailedProcess process, Map<String, String> variables)
      throws IOException {
    var pairs = new StringBuilder();
    variables.forEach((name, value) -> pairs.append(name).append('=').append(value).append('\0'));
    try {
      process.stdin().write(pairs.append('\0').toString().getBytes(StandardCharsets.UTF_8));
      process.stdin().flush();
      return process;
    } catch (IOException e) {
      process.close();
      throw e;
    }
  }

  private Bubblewrap sandbox() {
    return new Bubblewrap(
        new Sandbox.Host(
            host.reeveHome(),
            host.runDirectory(),
            host.tools(),
            host.environment(),
            host.ownPorts()));
  }

  private List<Mount> mounts(McpServer.Local program) {
    var listed = new Config.Jail(LIFE, program.readOnly(), program.writable(), Map.of());
    return ConfiguredMounts.of(listed, host, key -> "Its " + key + " setting");
  }

  private static Network network(McpServer.Local program, Network.Hook hook) {
    List<String> named = new ArrayList<>(program.network());
    return named.removeIf(McpServer.Local.UNRESTRICTED::equals)
        ? new Network.Unrestricted(named, hook)
        : new Network.Allowlist(named, hook);
  }

  private static Path created(Path directory, String name) throws IOException {
    return Files.createDirectories(directory.resolve(name)).toRealPath();
  }

  private record RefusedHosts(Set<String> hosts) implements Network.Hook {
    @Override
    public Optional<String> objection(String host, int port) {
      return Optional.empty();
    }

    @Override
    public void refused(String host, int port, String reason) {
      if (hosts.size() < MOST_REFUSALS_NAMED) {
        hosts.add(host + ":" + port);
      }
    }

    String inWords() {
      return hosts.isEmpty()
          ? ""
          : "it could not reach " + String.join(", ", hosts) + "; see its network setting";
    }
  }
}
