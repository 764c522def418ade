package dev.reeve.cli.demo;

import static java.util.Objects.requireNonNull;

import dev.reeve.cli.rest.Client;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.turn.Approver;
import dev.reeve.cli.turn.Conversation;
import dev.reeve.stack.Directories;
import dev.reeve.stack.EmbeddedStack;
import dev.reeve.stack.Home;
import dev.reeve.stack.Ports;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** A throwaway home, a broken project and the scripted model. Closing it removes them all. */
public final class Stage implements AutoCloseable {
  public static final String SESSION = "demo";

  /** With these, the throwaway home would join the user's own servers, or listen as those do. */
  private static final Pattern DEPLOYMENT =
      Pattern.compile(
          "REEVE_(URL|API_TOKEN|BIND|SECRETS_KEY|(METRICS|POSTGRES|REDIS|TEMPORAL)_\\w+)");

  private final Path directory;
  private final Path project;
  private final ScriptedModel model;
  private final Client client;

  /** Takes over the directory, in which the home is {@code home}. */
  public Stage(Path directory, List<String> upCommand, Duration wordPause) throws IOException {
    this.directory = directory;
    project = directory.resolve("shop");
    model = new ScriptedModel(wordPause);
    Map<String, String> env = new HashMap<>(System.getenv());
    env.keySet().removeIf(DEPLOYMENT.asMatchPredicate());
    env.put("REEVE_HOME", directory.resolve("home").toString());
    env.put("REEVE_PORT", Integer.toString(Ports.free()));
    // The server must not outlive this process, even if that is killed.
    List<String> tied = new ArrayList<>(List.of("setpriv", "--pdeathsig", "TERM"));
    tied.addAll(upCommand);
    client = new Client(env, tied);
  }

  Client client() {
    return client;
  }

  /** Starts Reeve, has the agent do the task, and gives the turn's outcome. */
  public JsonNode play(Screen screen, Approver approver) throws IOException, InterruptedException {
    furnish(client.home());
    String name = client.addProject(project, null).path("name").asString("");
    screen.line(Screen.Style.STRONG, "> " + Script.TASK);
    return new Conversation(client, SESSION, "demo", name, screen, approver).takeTurn(Script.TASK);
  }

  /** How often the approved command really ran. */
  int releases() throws IOException {
    Path releases = project.resolve("RELEASES");
    return Files.exists(releases) ? Files.readAllLines(releases).size() : 0;
  }

  @Override
  public void close() throws IOException {
    // An interrupt is what ends a demo early, and must not cut this short too.
    var _ = Thread.interrupted();
    client.server().stop();
    model.close();
    EmbeddedStack.endLeftovers(client.home());
    Directories.delete(directory);
  }

  private void furnish(Home home) throws IOException {
    home.prepare();
    Files.writeString(
        home.config(),
        """
        providers:
          demo: { api: openai-chat, base-url: "%s", context-tokens: 128000 }
        """
            .formatted(model.baseUrl()));
    copy("role.md", Files.createDirectories(home.brain().resolve("roles")).resolve("demo.md"));
    Files.createDirectories(project);
    for (String file : List.of("total.sh", "test.sh", "release.sh")) {
      copy(file, project.resolve(file));
    }
  }

  private static void copy(String resource, Path target) throws IOException {
    try (InputStream content = requireNonNull(Stage.class.getResourceAsStream(resource))) {
      Files.copy(content, target);
    }
  }
}
