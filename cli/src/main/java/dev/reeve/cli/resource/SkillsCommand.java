package dev.reeve.cli.resource;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "skills",
    addMethodSubcommands = false,
    description = "The brain's skills, and the projects that have them.")
public final class SkillsCommand {
  private final Client client = Client.fromEnvironment();

  @Command(name = "list", description = "List the brain's skills.")
  void list(@Mixin ProjectOption project, @Mixin Output output) {
    output.list(
        client.api().list(project.narrowing("/skills")),
        new Table()
            .column("Name", "name")
            .column("Projects", SkillsCommand::projects)
            .column("Description", "description"),
        "No skills. They are folders in brain/skills, each with a SKILL.md.");
  }

  @Command(
      name = "install",
      description = "Give a project a skill, which is then hidden where it is not installed.")
  void install(
      @Parameters(paramLabel = "NAME", description = "A folder of brain/skills.") String name,
      @Mixin ProjectOption project,
      @Mixin Output output) {
    String route = Api.route("/projects/%s/skills", project.orCurrent(client));
    report(client.api().post(route, Json.MAPPER.createObjectNode().put("name", name)), output);
  }

  @Command(name = "uninstall", description = "Take a skill from a project.")
  void uninstall(
      @Parameters(paramLabel = "NAME", description = "A folder of brain/skills.") String name,
      @Mixin ProjectOption project,
      @Mixin Output output) {
    String route = Api.route("/projects/%s/skills/%s", project.orCurrent(client), name);
    report(client.api().delete(route), output);
  }

  private static void report(JsonNode skill, Output output) {
    output.say(
        skill,
        "The projects that have %s: %s.".formatted(skill.path("name").asString(), projects(skill)));
  }

  private static String projects(JsonNode skill) {
    JsonNode projects = skill.path("projects");
    if (projects.isEmpty()) {
      return projects.isArray() ? "none" : "all";
    }
    return projects.valueStream().map(JsonNode::asString).collect(Collectors.joining(", "));
  }
}
