package dev.reeve.cli.resource;

import dev.reeve.automation.improve.Guard;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Table;
import dev.reeve.stack.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
    name = "improve",
    addMethodSubcommands = false,
    description = "Changes to the brain that are kept only if trials say so.")
public final class ImproveCommand {
  /** What an improvement starts from. */
  static final class Request {
    @Parameters(paramLabel = "GOAL", arity = "0..*", description = "What should get better.")
    private List<String> goal = new ArrayList<>();

    @Option(
        names = "--evidence",
        paramLabel = "ID",
        split = ",",
        description = "A session, run or artifact.")
    private List<String> evidence = new ArrayList<>();

    @Option(names = "--project", paramLabel = "NAME", description = "Default: none.")
    private @Nullable String project;

    @Option(names = "--role", paramLabel = "NAME", description = "The improver's.")
    private @Nullable String role;

    @Option(
        names = "--skill-only",
        description = "Change one skill. The foundry tries it by default.")
    private boolean skillOnly;

    @Option(
        names = "--change",
        paramLabel = "REVISION",
        description = "Judge this branch, commit or A..B instead of asking an improver.")
    private @Nullable String change;

    @Mixin private TrialOptions trial = new TrialOptions();

    JsonNode body() {
      ObjectNode body =
          trial
              .body()
              .put("goal", goal.isEmpty() ? null : String.join(" ", goal))
              .put("project", project)
              .put("role", role)
              .put("skillOnly", skillOnly)
              .put("change", change);
      evidence.forEach(body.putArray("evidence")::add);
      return body;
    }
  }

  @Command(name = "start", description = "Start an improvement.")
  void start(@Mixin Request request, @Mixin Output output) {
    Api api = api();
    var key = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    JsonNode started = Api.patiently(() -> api.post("/improvements", key, request.body()));
    output.say(
        started,
        "Started %1$s. See `reeve improve show %1$s`. A card asks you before it is activated."
            .formatted(started.path("id").asString()));
  }

  @Command(name = "list", description = "List the improvements, newest first.")
  void list(@Mixin ProjectOption project, @Mixin Output output) {
    output.list(api().list(project.narrowing("/improvements")), table(), "No improvements.");
  }

  @Command(name = "show", description = "Show an improvement.")
  void show(
      @Parameters(paramLabel = "ID", description = "The improvement.") String id,
      @Mixin Output output) {
    output.one(
        api().get(Api.route("/improvements/%s", id)),
        table()
            .column("Incumbent", "incumbent")
            .column("Candidate", "candidate")
            .column("Trial", "trialId")
            .column("Card", "approvalId")
            .column("Detail", "detail")
            .column("Lesson", "lesson"));
  }

  @Command(name = "cancel", description = "Stop an improvement.")
  void cancel(
      @Parameters(paramLabel = "ID", description = "The improvement.") String id,
      @Mixin Output output) {
    JsonNode ended =
        api().post(Api.route("/improvements/%s/cancel", id), Json.MAPPER.createObjectNode());
    output.say(ended, id + " is " + ended.path("status").asString() + ".");
  }

  @Command(
      name = "guard",
      description = "In a brain's checkout: fail if a change touches what is protected.")
  int guard(
      @Parameters(paramLabel = "BASE", description = "What the change is for.") String base,
      @Parameters(paramLabel = "HEAD", description = "The change.") String head,
      @Mixin Output output) {
    Guard.Report report =
        new Guard(Tools.from(System.getenv()).program("git"), Path.of("")).check(base, head);
    output.print(
        Json.MAPPER.valueToTree(report),
        screen -> {
          report.findings().forEach(it -> screen.line(it.path() + ": " + it.reason()));
          screen.line(
              "The guard %s %s."
                  .formatted(report.findings().isEmpty() ? "passes" : "refuses", report.head()));
        });
    return report.findings().isEmpty() ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  /** The guard needs no home. */
  private static Api api() {
    return Client.fromEnvironment().api();
  }

  private static Table table() {
    return new Table()
        .column("Id", "id")
        .column("Status", "status")
        .column("Reason", "code")
        .column("Project", it -> it.at("/request/project").asString(""))
        .timeColumn("Started", "createdAt")
        .column("Summary", "summary");
  }
}
