package dev.reeve.e2e.rig;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.base.OwnPorts;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Provider;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.outside.Tracker;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One user's Reeve, driven through the launcher, with a scripted provider and MCP server of its
 * own. The providers are {@code chat}, {@code responses} and {@code claude}, one for each API, and
 * {@code tiny} with a small window. The MCP server is {@code tracker}.
 */
public final class Reeve implements AutoCloseable {
  public static final String KEY_VARIABLE = "SCRIPTED_KEY";
  public static final String KEY = "dummy-provider-key-0123456789";
  public static final int TINY_WINDOW = 8_000;

  private final Machine machine = new Machine();
  private final Provider provider = new Provider();
  private final Tracker tracker = new Tracker();
  private final int port = OwnPorts.next();
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final Api api = new Api(http, "http://127.0.0.1:" + port, this::token);
  private Command server;

  /** Starts nothing of Reeve's yet. */
  public Reeve() {
    machine.environment().putAll(Launcher.environment());
    machine.environment().put("REEVE_PORT", Integer.toString(port));
    machine.environment().put(KEY_VARIABLE, KEY);
    configure("");
  }

  public Machine machine() {
    return machine;
  }

  public Provider provider() {
    return provider;
  }

  public Tracker tracker() {
    return tracker;
  }

  public Api api() {
    return api;
  }

  public Path home() {
    return machine.userHome().resolve(".reeve");
  }

  public String token() {
    return Unchecked.get(() -> Files.readString(home().resolve("token"))).strip();
  }

  /** Writes reeve.yaml: these sections, and then the scripted services. */
  public void configure(String sections) {
    machine.write(
        home().resolve("reeve.yaml"),
        """
        %1$s
        providers:
          chat: { api: openai-chat, base-url: "%2$s/v1", api-key-env: %3$s }
          responses: { api: openai-responses, base-url: "%2$s/v1", api-key-env: %3$s }
          claude: { api: anthropic, base-url: "%2$s", api-key-env: %3$s }
          tiny: { api: openai-chat, base-url: "%2$s/v1", context-tokens: %4$d }
        mcp:
          tracker: { url: "%5$s" }
        """
            .formatted(sections, provider.url(), KEY_VARIABLE, TINY_WINDOW, tracker.url()));
  }

  /** Writes a new role, and returns its name. Each setting is a line of its front matter. */
  public String role(String providerName, Script script, String... settings) {
    String name = unique("role");
    machine.write(
        roleFile(name),
        """
        ---
        runtime: native:%s/%s
        mcp: [tracker]
        %s
        ---
        You are under test.
        """
            .formatted(providerName, script.name(), String.join("\n", settings)));
    return name;
  }

  public Path roleFile(String name) {
    return home().resolve("brain/roles/" + name + ".md");
  }

  public Session session(String role) {
    return new Session(api, unique("session"), role, Optional.empty());
  }

  /** A session of a new role on the {@code chat} provider. */
  public Session session(Script script, String... settings) {
    return session(role("chat", script, settings));
  }

  /** Starts {@code reeve up}, and waits until it says that it is. */
  public Command up(String... options) {
    server = start(Stream.concat(Stream.of("up"), Stream.of(options)).toArray(String[]::new));
    server.awaitOutput("is up on");
    return server;
  }

  /** Sends it SIGKILL. Its embedded servers then end by themselves. */
  public void kill() {
    server.process().destroyForcibly();
    server.finish();
    server = null;
  }

  /** The latest process that {@link #up} started, or null after {@link #kill}. */
  public Command server() {
    return server;
  }

  /** The processes of its embedded PostgreSQL, Redis and Temporal. */
  public List<ProcessHandle> embeddedServers() {
    return server.descendants("postgres", "redis-server", "temporal");
  }

  public Command start(String... arguments) {
    return startUnder(List.of(), arguments);
  }

  /** Starts the launcher through a wrapper, such as {@code env}. */
  public Command startUnder(List<String> wrapper, String... arguments) {
    List<String> line = new ArrayList<>(wrapper);
    line.add(Launcher.path());
    line.addAll(List.of(arguments));
    return machine.start(line);
  }

  public Command.Exit run(String... arguments) {
    return start(arguments).finish();
  }

  /**
   * Runs {@code temporal workflow VERB} on the session's workflow, which may begin after its turn.
   */
  public String workflow(String verb, Session session, String... options) {
    return workflow(verb, session.owner(), options);
  }

  /** Waits until the workflow knows of the card, and so has nothing under way. */
  public Card awaitWorkflowAt(Session session, Card card) {
    Wait.until(
        session.owner() + " waits",
        () -> workflow("query", session, "--name", "status").contains(card.id()));
    return card;
  }

  public String workflow(String verb, String id, String... options) {
    // The CLI needs a name for a user whom the machine does not know.
    List<String> line = new ArrayList<>(List.of("env", "USER=tester"));
    line.addAll(List.of(Launcher.tools().program("temporal").toString(), "workflow", verb));
    line.addAll(List.of("--address", server.awaitOutput("Temporal +(\\S+:\\d+)")));
    line.addAll(List.of("--workflow-id", id));
    line.addAll(List.of(options));
    return Wait.forValue(
            "the workflow " + id,
            () ->
                Optional.of(machine.start(line).finish())
                    .filter(exit -> exit.code() == 0 || !exit.err().contains("not found")))
        .expect(0);
  }

  @Override
  public void close() throws IOException {
    try (machine;
        provider;
        tracker) {
      http.shutdownNow();
      // A server that a client command started in the background is no child of the test.
      if (server == null && Files.exists(home().resolve("run/server"))) {
        run("down").expect(0);
      }
    }
  }
}
