package dev.reeve.control.telemetry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.record.Stores;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Event.ModelAnswered.Purpose;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Usage;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class TracingTest {
  private static final String WORDS = "private-words";
  private static final String RUNTIME = "native:local/qwen";

  @Test
  void aTurnReachesTheCollectorWithoutItsWords() throws Exception {
    List<String> exports = new CopyOnWriteArrayList<>();
    var collector =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    collector.createContext(
        "/v1/traces",
        exchange -> {
          exports.add(new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1));
          exchange.sendResponseHeaders(200, -1);
        });
    collector.start();
    URI endpoint = URI.create("http://127.0.0.1:" + collector.getAddress().getPort());
    try {
      try (var tracing = new Tracing(endpoint, "1", Map.of());
          var journal = new Journal(Stores.DATABASE, Stores.BUS)) {
        journal.addWitnesses(tracing);
        String owner = "session/" + Stores.freshName();
        takeTurn(journal.open(Stores.DATABASE.transaction(sql -> Journal.claim(sql, owner)), 1));
      }
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> exports.toString().contains("invoke_agent"));
    } finally {
      collector.stop(0);
    }

    assertThat(exports.toString())
        .contains("invoke_agent reviewer", "chat qwen", "execute_tool shell", "over_budget")
        .doesNotContain(WORDS);
  }

  private static void takeTurn(JournalWriter writer) {
    var answer =
        new Event.ModelAnswered(
            Purpose.AGENT,
            RUNTIME,
            WORDS,
            List.of(new ToolCall("c1", "shell", WORDS)),
            WORDS,
            Usage.NONE,
            false,
            null);
    writer.append(new Event.TurnStarted("reviewer", "digest", RUNTIME));
    writer.append(new Event.MessageReceived("m1", 1, WORDS));
    writer.witness().calling(Purpose.AGENT, RuntimeChain.parse(RUNTIME).first()).answered(answer);
    writer.append(
        new Event.ActionStarted(
            "c1", "shell", WORDS, WORDS, Verdict.allow(Verdict.Source.MODEL, WORDS)));
    writer.append(Event.ActionFinished.of("c1", ActionResult.error(WORDS)));
    writer.release((_, record) -> {
      record.accept(
          new Event.TurnEnded(
              Event.TurnEnded.Status.FAILED, WORDS, WORDS, "over_budget", Usage.NONE, null));
      return true;
    });
  }
}
