package dev.reeve.cli.scenario;

import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "scenarios",
    addMethodSubcommands = false,
    description = "The brain's repeatable jobs: single roles, pipelines and flows.")
public final class ScenariosCommand {
  private final Client client = Client.fromEnvironment();

  /** Where a run works, and with what. */
  static final class RunOptions {
    @Option(
        names = {"-i", "--input"},
        paramLabel = "NAME=VALUE",
        description = "An input. Repeat it for each.")
    private Map<String, String> inputs = new LinkedHashMap<>();

    @Option(names = "--inputs", paramLabel = "FILE", description = "A JSON or YAML file of inputs.")
    private @Nullable Path file;

    @Option(
        names = "--project",
        paramLabel = "NAME",
        description = "Default: the scenario's, or else a scratch workspace.")
    private @Nullable String project;

    @Option(names = "--dir", paramLabel = "PATH", description = "The project, by its directory.")
    private @Nullable Path directory;

    @Option(
        names = "--worktree",
        negatable = true,
        description = "Work on a checkout and branch of the run's own.")
    private @Nullable Boolean worktree;

    @Option(
        names = "--revision",
        paramLabel = "COMMIT",
        description = "Of the brain. Default: as it is now.")
    private @Nullable String revision;

    @Option(names = "--detach", description = "Return at once.")
    private boolean detach;
  }

  @Command(name = "list", description = "List the scenarios.")
  void list(@Mixin Output output) {
    output.list(
        client.api().list("/scenarios"),
        new Table()
            .column("Name", "name")
            .column("Kind", "kind")
            .column(
                "Inputs", scenario -> String.join(", ", scenario.path("inputs").propertyNames()))
            .column("Description", "description")
            .column("Problem", "error"),
        "No scenarios. They are YAML files in brain/scenarios.");
  }

  @Command(
      name = "check",
      description = "Check scenarios against the brain. Exits 1 if one is wrong.")
  int check(
      @Parameters(
              paramLabel = "NAME|FILE",
              arity = "0..*",
              description = "Default: all of the brain's.")
          @Nullable List<String> named,
      @Mixin Output output) {
    List<JsonNode> all = client.api().list("/scenarios");
    List<JsonNode> checked =
        named == null ? all : named.stream().map(name -> checked(name, all)).toList();
    output.print(
        Output.listOf(checked),
        screen -> {
          if (checked.isEmpty()) {
            screen.line("No scenarios. They are YAML files in brain/scenarios.");
          }
          for (JsonNode scenario : checked) {
            if (scenario.has("error")) {
              screen.line(Screen.Style.BAD, scenario.path("error").asString());
            } else {
              screen.line(
                  scenario.path("name").asString()
                      + " is a valid "
                      + scenario.path("kind").asString()
                      + " scenario.");
            }
          }
        });
    return checked.stream().anyMatch(scenario -> scenario.has("error")) ? 1 : 0;
  }

  @Command(name = "schema", description = "Print the JSON Schema of a scenario's file.")
  void schema(@Mixin Output output) {
    JsonNode schema = client.api().get("/scenario-schema");
    output.print(schema, screen -> screen.json(schema));
  }

  @Command(
      name = "run",
      description =
          "Start a run and follow it. Exits 0 only if it succeeds. Ctrl-C leaves it running.")
  int run(
      @Parameters(paramLabel = "NAME", description = "The scenario.") String name,
      @Mixin RunOptions options,
      @Mixin Output output)
      throws InterruptedException {
    if (options.directory != null && options.project != null) {
      throw Failure.invalid("invalid_request", "Give --dir or --project, and not both.");
    }
    ObjectNode inputs = Json.MAPPER.createObjectNode();
    if (options.file != null) {
      var file = new TextFile(options.file.toString(), "invalid_inputs");
      YamlValue.parse(file, text(file, options.file))
          .entries()
          .forEach((input, value) -> inputs.set(input, value.json()));
    }
    options.inputs.forEach(inputs::put);
    ObjectNode request =
        Json.MAPPER
            .createObjectNode()
            .put(
                "project",
                options.directory == null
                    ? options.project
                    : client.addProject(options.directory, null).path("name").asString())
            .put("worktree", options.worktree)
            .put("revision", options.revision)
            .set("inputs", inputs);
    var once = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    Api api = client.api();
    JsonNode run =
        Api.patiently(() -> api.post(Api.route("/scenarios/%s/runs", name), once, request));
    return new RunFollower(client, output).followUnless(options.detach, run);
  }

  private JsonNode checked(String name, List<JsonNode> all) {
    if (!name.contains("/") && !name.matches("(?i).*\\.ya?ml")) {
      return all.stream()
          .filter(scenario -> scenario.path("name").asString().equals(name))
          .findFirst()
          .orElseThrow(() ->
              Failure.notFound(
                  "scenario_not_found", "There is no scenario " + name + " in brain/scenarios."));
    }
    Path path = Path.of(name);
    String stem = String.valueOf(path.getFileName()).replaceFirst("(?i)\\.ya?ml$", "");
    ObjectNode draft =
        Json.MAPPER
            .createObjectNode()
            .put("name", stem)
            .put("source", text(new TextFile(name, "invalid_scenario"), path));
    var checked = (ObjectNode) client.api().post("/scenario-checks", draft);
    String inBrain = "brain/scenarios/" + stem + ".yaml";
    String error = checked.path("error").asString("");
    return error.startsWith(inBrain)
        ? checked.put("error", name + error.substring(inBrain.length()))
        : checked;
  }

  private static String text(TextFile file, Path path) {
    return file.read(path)
        .orElseThrow(() -> Failure.notFound("file_not_found", "There is no file " + path + "."));
  }
}
