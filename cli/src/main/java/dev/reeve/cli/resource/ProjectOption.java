package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The project that a command is about. */
final class ProjectOption {
  @Option(
      names = "--project",
      paramLabel = "NAME",
      description = "The project. Default: the current directory's, or for a list all.")
  private @Nullable String name;

  /** Registers the current directory if need be, as a task there would. */
  String orCurrent(Client client) {
    return name != null ? name : client.addProject(Path.of(""), null).path("name").asString();
  }

  boolean isGiven() {
    return name != null;
  }

  /** The route of a list. */
  String narrowing(String route) {
    return name == null ? route : route + Api.route("?project=%s", name);
  }
}
