package dev.reeve.e2e.mcp;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.rig.Session;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;

/**
 * The client that the conformance suite runs: a few lines of bash that hand each scenario to this
 * JVM, which plays a user of one running Reeve. They add the server, take a turn that calls its
 * tools, and follow the link of each card.
 */
final class ConformanceClient implements AutoCloseable {
  private static final String METADATA_DOCUMENT =
      "https://conformance-test.local/client-metadata.json";
  private static final Map<String, String> CREDENTIALS =
      Map.of(
          "client_id",
          "clientId",
          "client_secret",
          "clientSecret",
          "private_key_pem",
          "privateKey");

  private static final Map<String, String> ARGUMENTS =
      Map.of("add_numbers", "{\"a\":2,\"b\":3}", "valid_tool", "{\"region\":\"eu\"}");

  private final Reeve reeve;
  private final ServerSocket socket =
      Unchecked.get(() -> new ServerSocket(0, 100, InetAddress.getLoopbackAddress()));
  private final Map<String, String> outcomes = new ConcurrentHashMap<>();

  /** A suite starts all its scenarios at once, and each of them polls. */
  private final Semaphore users = new Semaphore(6);

  ConformanceClient(Reeve reeve) {
    this.reeve = reeve;
    Thread.startVirtualThread(this::accept);
  }

  String command() {
    Path script =
        reeve
            .machine()
            .write(
                reeve.machine().newDirectory().resolve("client.sh"),
                """
                exec 3<>/dev/tcp/127.0.0.1/%d
                printf '%%s\\n' "$MCP_CONFORMANCE_SCENARIO" "$1" "$MCP_CONFORMANCE_CONTEXT" >&3
                read -r status <&3
                exit "${status:-1}"
                """
                    .formatted(socket.getLocalPort()));
    return "/bin/bash " + script;
  }

  /** By scenario: what the model was told, or why Reeve would not go on. */
  Map<String, String> outcomes() {
    return outcomes;
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }

  private void accept() {
    try {
      while (true) {
        Socket caller = socket.accept();
        Thread.startVirtualThread(() -> Unchecked.get(() -> serve(caller)));
      }
    } catch (IOException _) {
      // It is closed.
    }
  }

  private boolean serve(Socket caller) throws IOException {
    try (caller) {
      var lines = new BufferedReader(new InputStreamReader(caller.getInputStream(), UTF_8));
      String scenario = lines.readLine();
      String url = lines.readLine();
      String context = lines.readLine();
      users.acquireUninterruptibly();
      try {
        outcomes.put(scenario, play(scenario, url, Json.parse(context.isEmpty() ? "{}" : context)));
      } finally {
        users.release();
      }
      caller.getOutputStream().write("0\n".getBytes(UTF_8));
      return true;
    }
  }

  private String play(String scenario, String url, Json context) {
    String name = unique("s");
    Map<String, String> oauth = new HashMap<>(Map.of("clientMetadataUrl", METADATA_DOCUMENT));
    CREDENTIALS.forEach((given, field) -> {
      if (context.has(given)) {
        oauth.put(field, context.text(given));
      }
    });
    if (scenario.contains("client-credentials")) {
      oauth.put("grant", "client-credentials");
    }
    var server = Map.of("name", name, "url", url, "oauth", oauth, "elicitation", "defaults");
    reeve.api().post("/mcp/servers", server).expect(201);
    var script = reeve.provider().script(prompt -> reply(prompt, name, context));
    Session session = Peers.session(reeve, name, script, "autonomous");
    try {
      session.send("Use every tool.");
      for (int cards = 0; ; cards++) {
        Optional<String> card = nextCard(session, cards);
        if (card.isEmpty()) {
          return session.texts("notice", "text") + session.awaitAnswer(1);
        }
        Response step = reeve.api().post("/approvals/" + card.get() + "/link", "");
        if (step.status() == 200) {
          String address = Browser.signIn(Json.parse(step.body()).text("url"));
          step = reeve.api().post("/oauth/callback", Map.of("address", address));
        }
        if (step.status() != 200) {
          session.stop();
          return step.body();
        }
      }
    } finally {
      reeve.api().delete("/mcp/servers/" + name);
    }
  }

  /** Empty once the turn has ended. */
  private static Optional<String> nextCard(Session session, int seen) {
    Json next =
        Wait.forValue(
            "a card or the end",
            () ->
                session.journal().stream()
                    .filter(event -> event.text("type").matches("approval.requested|turn.ended"))
                    .skip(seen)
                    .findFirst());
    return next.text("type").equals("turn.ended")
        ? Optional.empty()
        : Optional.of(next.at("data").text("approvalId"));
  }

  private static Reply reply(Prompt prompt, String server, Json context) {
    String prefix = "mcp__" + server + "__";
    List<Call> calls =
        context.has("toolCalls")
            ? context.list("toolCalls").stream()
                .map(call -> new Call(prefix + call.text("name"), call.at("arguments").toString()))
                .toList()
            : prompt.tools().stream()
                .filter(tool -> tool.startsWith(prefix))
                .map(tool ->
                    new Call(tool, ARGUMENTS.getOrDefault(tool.substring(prefix.length()), "{}")))
                .toList();
    return prompt.step() == 0 && !calls.isEmpty()
        ? calls(calls.toArray(Call[]::new))
        : say("Results: " + prompt.toolResults());
  }
}
