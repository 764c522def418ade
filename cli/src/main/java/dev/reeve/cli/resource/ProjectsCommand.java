package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "projects",
    addMethodSubcommands = false,
    description = "The directories that agents work in.")
public final class ProjectsCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the projects.")
  void list(@Mixin Output output) {
    output.list(client.api().list("/projects"), table(), "No projects.");
  }

  @Command(name = "show", description = "Show a project.")
  void show(
      @Parameters(paramLabel = "NAME", description = "The project.") String name,
      @Mixin Output output) {
    output.one(client.api().get(Api.route("/projects/%s", name)), table());
  }

  @Command(name = "add", description = "Register a directory, unless it is known already.")
  void add(
      @Parameters(paramLabel = "PATH", description = "The directory.") Path directory,
      @Option(names = "--name", paramLabel = "NAME", description = "Default: the directory's.")
          @Nullable String name,
      @Mixin Output output) {
    output.one(client.addProject(directory, name), table());
  }

  private static Table table() {
    return new Table()
        .column("Name", "name")
        .timeColumn("Added", "createdAt")
        .column("Revision", BrainCommand::revisionOf)
        .column("Path", "path");
  }
}
