package dev.reeve.e2e.release;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.deleteIssue;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.OwnPorts;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.release.Collector.Span;
import dev.reeve.e2e.release.People.Person;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.fixture.TestServers;
import java.io.BufferedReader;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("release")
@Tag("full")
class ObservedProcessesTest {
  private static final String WORDS = "private-words";

  @Test
  @Timeout(400)
  void aWorkerIsWatchedOnItsOwnAndARevocationReachesEveryApi() throws Exception {
    try (var reeve = new Reeve();
        var collector = new Collector()) {
      TestServers servers = TestServers.shared();
      reeve.configure(
          "servers: { postgres: \"%s\", redis: \"%s\", temporal: \"%s\" }"
              .formatted(servers.newDatabase(), servers.redisUrl(), servers.temporalAddress()));
      reeve.up("--only", "api");
      int metricsPort = OwnPorts.next();
      int secondPort = OwnPorts.next();
      Command worker =
          up(
              reeve,
              "worker",
              "REEVE_METRICS_PORT=" + metricsPort,
              "REEVE_LOG_FORMAT=json",
              "OTEL_EXPORTER_OTLP_ENDPOINT=" + collector.url(),
              "OTEL_EXPORTER_OTLP_HEADERS=x-key=dummy",
              "OTEL_BSP_SCHEDULE_DELAY=3600000");
      Command secondApi = up(reeve, "api", "REEVE_PORT=" + secondPort);
      worker.awaitOutput("is up on");
      secondApi.awaitOutput("is up on");

      Script script =
          reeve
              .provider()
              .script(
                  calls(fileIssue(unique(WORDS))),
                  calls(deleteIssue(unique(WORDS))),
                  say(WORDS).using(100, 7, 40));
      Session session =
          reeve.session(
              script,
              "profile: manual",
              "rules: [{ tool: mcp__tracker__delete_issue, effect: deny }]");
      session.park(WORDS).approve();
      session.awaitAnswer(1);
      Session failing = reeve.session(reeve.provider().script(Reply.error(400, WORDS)));
      failing.fail(WORDS);

      Api metrics = at(reeve.api(), metricsPort);
      Wait.until(
          "both turns are counted",
          () -> metrics.getAnonymously("/metrics").body().contains("status=\"failed\"} 1"));
      assertThat(metrics.getAnonymously("/metrics").body())
          .contains(
              "reeve_tool_duration_seconds_count{status=\"ok\",tool=\"mcp__tracker__file_issue\"} 1",
              "reeve_verdicts_total{effect=\"deny\",source=\"rule\"} 1",
              "outcome=\"rejected\"");
      checkRevocation(reeve, secondPort, session);

      // Spans were held back all along, so these are the ones that a stop sends.
      worker.process().destroy();
      worker.finish().expect(0);
      checkSpans(collector.spansOf(session.id()), session, script);
      assertThat(collector.spansOf(failing.id()))
          .hasSize(2)
          .allMatch(span -> span.attributes().containsKey("error.type"));
      assertThat(collector.exports())
          .allMatch(export -> export.path().equals("/v1/traces") && export.key().equals("dummy"));
      assertThat(collector.bytes()).doesNotContain(WORDS, Reeve.KEY, reeve.token(), "under test");
      checkLog(worker.output(), session);
    }
  }

  @Test
  void aNamedTokenNeverBecomesTheHomes() throws Exception {
    try (var reeve = new Reeve()) {
      Command.Exit exit =
          reeve
              .startUnder(List.of("env", "REEVE_API_TOKEN=rvt_" + "0".repeat(64)), "tokens", "list")
              .finish();
      assertThat(exit.code()).isOne();
      assertThat(exit.err()).contains("holds a named token");
    }
  }

  private static void checkSpans(List<Span> all, Session session, Script script) {
    String agent = "invoke_agent " + session.role();
    String chat = "chat " + script.name();
    assertThat(all).hasSize(7);
    Span resumed =
        all.stream()
            .filter(span -> "completed".equals(span.attributes().get("reeve.turn.status")))
            .findFirst()
            .orElseThrow();
    assertThat(all)
        .filteredOn(span -> span.parent().isEmpty())
        .extracting(Span::name)
        .containsExactly(agent, agent);
    List<Span> spans = all.stream().filter(span -> span.parent().equals(resumed.id())).toList();
    assertThat(spans)
        .allMatch(span -> span.trace().equals(resumed.trace()))
        .extracting(Span::name)
        .containsExactly(
            "execute_tool mcp__tracker__file_issue",
            chat,
            "execute_tool mcp__tracker__delete_issue",
            chat);
    assertThat(spans.get(2).attributes()).containsEntry("error.type", "denied");
    assertThat(spans.get(3).attributes())
        .containsEntry("gen_ai.operation.name", "chat")
        .containsEntry("gen_ai.request.model", script.name())
        .containsEntry("gen_ai.usage.input_tokens", "140")
        .containsEntry("gen_ai.usage.cache_read.input_tokens", "40")
        .containsEntry("gen_ai.usage.output_tokens", "7");
  }

  private static void checkLog(String output, Session session) {
    assertThat(output).doesNotContain(WORDS);
    assertThat(output.lines().filter(line -> line.contains(session.id())).map(Json::parse))
        .allMatch(line -> line.text("sessionId").equals(session.id()))
        .extracting(line -> line.text("message").replaceAll("ap_.*", ""))
        .containsSubsequence("A turn started", "Approval ", "A turn ended");
  }

  private static void checkRevocation(Reeve reeve, int port, Session session) throws Exception {
    Person invited = People.invite(reeve, "viewer");
    var viewer = new Person(invited.name(), at(invited.api(), port));
    BufferedReader stream = viewer.open(session.path() + "/events");
    assertThat(stream.readLine()).isEqualTo("id: 1");

    reeve.api().delete("/tokens/" + viewer.name());

    viewer.api().get("/me").expectProblem(401, "unauthorized");
    assertThat(People.remainder(stream)).contains("turn.ended");
  }

  private static Api at(Api api, int port) {
    return new Api(api.http(), "http://127.0.0.1:" + port, api.token());
  }

  private static Command up(Reeve reeve, String part, String... variables) {
    return reeve.startUnder(
        Stream.concat(Stream.of("env"), Stream.of(variables)).toList(), "up", "--only", part);
  }
}
