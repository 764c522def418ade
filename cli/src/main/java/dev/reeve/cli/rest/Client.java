package dev.reeve.cli.rest;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.screen.Screen;
import dev.reeve.stack.Home;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A command's link to one home, with the requests that several commands make. */
public final class Client {
  private static final Set<String> KEY_PROBLEMS = Set.of("no_provider", "missing_key");

  private final Home home;
  private final Map<String, String> env;
  private final Background server;
  private @Nullable Api api;

  public Client(Map<String, String> env, List<String> upCommand) {
    this.home = Home.from(env);
    this.env = env;
    this.server = new Background(home, env, upCommand, Screen.err());
  }

  public static Client fromEnvironment() {
    return new Client(System.getenv(), Background.upCommand(System.getenv()));
  }

  public Home home() {
    return home;
  }

  public Background server() {
    return server;
  }

  /** Starts the server on first use, if it is not running. */
  public Api api() {
    if (api == null) {
      api = server.api();
    }
    return api;
  }

  public Optional<JsonNode> session(String id) {
    try {
      return Optional.of(api().get(Api.route("/sessions/%s", id)));
    } catch (Failure failure) {
      if (failure.kind() == Failure.Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw failure;
    }
  }

  public JsonNode addProject(Path directory, @Nullable String name) {
    if (!Files.isDirectory(directory)) {
      throw Failure.invalid("not_a_directory", directory + " is not a directory.");
    }
    ObjectNode project = Json.MAPPER.createObjectNode();
    project.put("path", directory.toAbsolutePath().toString());
    return api().post("/projects", name == null ? project : project.put("name", name));
  }

  /** What a message asks of its session and its turn. */
  public record Workstyle(
      boolean worktree,
      boolean pullRequest,
      @Nullable String runtime,
      @Nullable JsonNode outputSchema) {
    public static final Workstyle PLAIN = new Workstyle(false, false, null, null);
  }

  /** Sends the message exactly once, even across a restart, and gives the acknowledgement. */
  public JsonNode send(
      String session,
      String text,
      @Nullable String role,
      @Nullable String project,
      Workstyle style) {
    ObjectNode message = Json.MAPPER.createObjectNode().put("text", text);
    message.put("worktree", style.worktree()).put("pullRequest", style.pullRequest());
    if (style.runtime() != null) {
      message.put("runtime", style.runtime());
    }
    if (style.outputSchema() != null) {
      message.set("outputSchema", style.outputSchema());
    }
    if (role != null) {
      message.put("role", role);
    }
    if (project != null) {
      message.put("project", project);
    }
    String route = Api.route("/sessions/%s/messages", session);
    var once = Map.of("Idempotency-Key", UUID.randomUUID().toString());
    Api ready = api();
    try {
      return Api.patiently(() -> ready.post(route, once, message));
    } catch (Failure failure) {
      if (!KEY_PROBLEMS.contains(failure.code())) {
        throw failure;
      }
      server.restartFor(keyThatServerLacks(failure).orElseThrow(() -> failure));
      return Api.patiently(() -> ready.post(route, once, message));
    }
  }

  /** The sequence after which a turn's events begin, found without reading the earlier turns. */
  public long sequenceBefore(String session, long turn, long lastSequence) {
    long low = 0;
    long high = turn > 1 ? lastSequence : 0;
    while (low < high) {
      long middle = (low + high) / 2;
      String route =
          Api.route("/sessions/%s/journal", session) + "?limit=1&afterSequence=" + middle;
      if (api().get(route).at("/items/0/turn").asLong(turn) < turn) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }

  public JsonNode stopTurn(String session) {
    return api().post(Api.route("/sessions/%s/stop", session), Json.MAPPER.createObjectNode());
  }

  /** Safe to repeat, since it does nothing once that turn is over. */
  public void stopTurn(String session, long turn) {
    api()
        .post(
            Api.route("/sessions/%s/stop?turn=%s", session, Long.toString(turn)),
            Json.MAPPER.createObjectNode());
  }

  /** Answers a card for the waiters that it had at that version. */
  public JsonNode decide(String card, long version, Decision decision) {
    return api()
        .post(Api.route("/approvals/%s/decision", card), decision.toJson().put("version", version));
  }

  /** A variable that the refusal asks for, and that is set here. */
  private Optional<String> keyThatServerLacks(Failure refusal) {
    return api()
        .get("/status")
        .path("providers")
        .valueStream()
        .filter(provider -> !provider.path("ready").asBoolean(false))
        .map(provider -> provider.path("apiKeyEnv").asString(""))
        .filter(variable -> !env.getOrDefault(variable, "").isBlank())
        .filter(refusal.getMessage()::contains)
        .findFirst();
  }
}
