package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("core")
@ExtendWith(SharedReeve.class)
class BadModelOutputTest {
  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "claude"})
  void badToolCallsAreExplainedToTheModelAndNotRun(String provider, Reeve reeve) {
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    new Call("shell", "{\"command\": \"touch"),
                    new Call("write_file", "{\"path\": \"a.txt\"}"),
                    new Call("mcp__tracker__file_issue", "{\"title\": 7}"),
                    new Call("shel", "{}")),
                say("Sorry."));
    Session session = reeve.session(reeve.role(provider, script, "profile: autonomous"));

    assertThat(session.complete("Try.")).isEqualTo("Sorry.");

    assertThat(script.lastPrompt().toolResults())
        .satisfiesExactly(
            result -> assertThat(result).contains("not valid JSON"),
            result -> assertThat(result).contains("content"),
            result -> assertThat(result).contains("title"),
            result -> assertThat(result).contains("no tool named \"shel\""));
    assertThat(session.events("action.started")).isEmpty();
  }

  @Test
  void aStreamThatBreaksOffIsTriedAgainAndItsCallIsNotRun(Reeve reeve) {
    String issue = unique("issue");
    Call call = fileIssue(issue);
    var function = Map.of("name", call.tool(), "arguments", call.arguments());
    var delta =
        Map.of("tool_calls", List.of(Map.of("index", 0, "id", "cut", "function", function)));
    String firstChunk =
        "data: "
            + Json.write(Map.of("choices", List.of(Map.of("index", 0, "delta", delta))))
            + "\n\n";
    Session session =
        reeve.session(
            firstThenRecovered(reeve, new Reply.Raw(200, "text/event-stream", firstChunk)),
            "profile: autonomous");

    assertThat(session.complete("Try.")).isEqualTo("Recovered.");

    assertThat(reeve.tracker().effects(issue)).isZero();
    assertThat(session.texts("notice", "text")).singleElement().asString().contains("Trying again");
  }

  @Test
  void anOverloadedProviderIsTriedAgain(Reeve reeve) {
    Session session = reeve.session(firstThenRecovered(reeve, Reply.error(503, "Overloaded.")));

    assertThat(session.complete("Try.")).isEqualTo("Recovered.");
  }

  @Test
  void aRefusalFailsTheTurnWithoutShowingTheKeyAndLosesNoMessage(Reeve reeve) {
    Script script = firstThenRecovered(reeve, Reply.error(401, "Incorrect API key: " + Reeve.KEY));
    Session session = reeve.session(script);

    Json failure = session.fail("First.");

    assertThat(failure.text("errorCode")).isEqualTo("provider_rejected");
    assertThat(failure.text("error")).contains("Incorrect API key").doesNotContain(Reeve.KEY);
    assertThat(session.journal().toString()).doesNotContain(Reeve.KEY);
    assertThat(session.complete("Second.")).isEqualTo("Recovered.");
    assertThat(String.join(" ", script.lastPrompt().userTexts()))
        .containsSubsequence("First.", "Second.");
  }

  @ParameterizedTest
  @ValueSource(strings = {"chat", "responses", "claude"})
  void anEmptyAnswerFailsTheTurnAndTheSessionGoesOn(String provider, Reeve reeve) {
    Session session = reeve.session(reeve.role(provider, firstThenRecovered(reeve, say(""))));

    assertThat(session.fail("First.").text("errorCode")).isEqualTo("empty_answer");
    assertThat(session.complete("Second.")).isEqualTo("Recovered.");
  }

  private static Script firstThenRecovered(Reeve reeve, Reply first) {
    var asked = new AtomicBoolean();
    return reeve.provider().script(_ -> asked.getAndSet(true) ? say("Recovered.") : first);
  }
}
