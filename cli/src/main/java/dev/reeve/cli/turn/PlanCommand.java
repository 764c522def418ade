package dev.reeve.cli.turn;

import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.scenario.RunFollower;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Screen.Style;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(name = "plan", description = "Plan for a goal, approve the plan, and run it.")
public final class PlanCommand implements Callable<Integer> {
  private static final long LOOK_EVERY_MILLIS = 200;

  @Parameters(paramLabel = "GOAL", arity = "1..*", description = "What is to be achieved.")
  private List<String> words = List.of();

  @Option(
      names = "--dir",
      paramLabel = "PATH",
      description = "The project's directory. Default: the current one.")
  private Path directory = Path.of("");

  @Option(
      names = "--role",
      paramLabel = "NAME",
      description = "Whose runtime and budget the planning uses. Default: default.")
  private @Nullable String role;

  @Option(
      names = "--runtime",
      paramLabel = "RUNTIME",
      description = "For the planning, in place of the role's.")
  private @Nullable String runtime;

  @Option(names = "--worktree", description = "Run it on a checkout and branch of its own.")
  private boolean worktree;

  @Option(names = "--detach", description = "Print the plan's id, and do not follow it.")
  private boolean detach;

  @Mixin private Output output = new Output();

  private final Client client = Client.fromEnvironment();

  @Override
  public Integer call() throws InterruptedException {
    JsonNode request =
        Json.MAPPER
            .createObjectNode()
            .put("goal", String.join(" ", words))
            .put("project", client.addProject(directory, null).path("name").asString())
            .put("worktree", worktree)
            .put("role", role)
            .put("runtime", runtime);
    var once = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    JsonNode plan = Api.patiently(() -> client.api().post("/plans", once, request));
    String id = plan.path("id").asString();
    if (detach) {
      output.say(plan, id);
      return ExitCode.OK;
    }
    Screen screen = output.progress();
    screen.line(Style.FAINT, "Plan " + id + ". It goes on if you leave: reeve plans show " + id);
    var approver = new InlineApprover(screen, Keyboard.standardInput(screen));
    plan = follow(id, screen, approver);
    if (!plan.has("runId")) {
      output.say(
          plan,
          "The plan is %s. %s"
              .formatted(plan.path("status").asString(), plan.path("reason").asString("")));
      return ExitCode.SOFTWARE;
    }
    screen.line(Style.FAINT, "To keep it as a scenario: reeve plans save " + id + " NAME");
    JsonNode run = client.api().get(Api.route("/runs/%s", plan.path("runId").asString()));
    return new RunFollower(client, output, approver).followUnless(false, run);
  }

  /** Returns the plan once it is closed. */
  private JsonNode follow(String id, Screen screen, Approver approver) throws InterruptedException {
    var typed = new Semaphore(0);
    var card = new PendingCard(client, approver, screen, typed::release);
    String shown = "";
    while (true) {
      JsonNode plan = Api.patiently(() -> look(id, card));
      if (!plan.has("stage")) {
        return plan;
      }
      String doing = plan.path("reason").asString(plan.path("stage").asString() + " ...");
      if (!doing.equals(shown) && !card.isShown()) {
        screen.line(Style.FAINT, doing);
        shown = doing;
      }
      var _ = typed.tryAcquire(LOOK_EVERY_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private JsonNode look(String id, PendingCard card) {
    JsonNode plan = client.api().get(Api.route("/plans/%s", id));
    card.attend(plan.has("approvalId") ? List.of(plan.path("approvalId").asString()) : List.of());
    return plan;
  }
}
