package dev.reeve.cli.mcp;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** What the jail of a stdio server is given. */
final class JailOptions {
  @Option(
      names = "--network",
      paramLabel = "HOST",
      split = ",",
      description = "A host that a stdio server may reach, or \"unrestricted\".")
  private List<String> network = new ArrayList<>();

  @Option(names = "--read-only", paramLabel = "PATH", description = "A path that it may read.")
  private List<Path> readOnly = new ArrayList<>();

  @Option(names = "--writable", paramLabel = "PATH", description = "A path that it may change.")
  private List<Path> writable = new ArrayList<>();

  void addTo(ObjectNode server) {
    network.forEach(host -> server.withArrayProperty("network").add(host));
    readOnly.forEach(path -> server.withArrayProperty("readOnly").add(absolute(path)));
    writable.forEach(path -> server.withArrayProperty("writable").add(absolute(path)));
  }

  private static String absolute(Path path) {
    return path.toAbsolutePath().normalize().toString();
  }
}
