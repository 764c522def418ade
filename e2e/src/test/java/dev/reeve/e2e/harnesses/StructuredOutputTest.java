package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a message may ask for beyond its text: a shape for the answer, and a runtime. */
@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class StructuredOutputTest {
  private static final String SCHEMA =
      """
      {"type":"object","required":["bugs"],"properties":{"bugs":{"type":"integer"}}}\
      """;

  @Test
  void theSchemaAndTheCountOfRepairsOutlastAParkAndEndWithTheirTurn(Reeve reeve) {
    Script script =
        reeve
            .provider()
            .script(
                say("Three bugs."),
                calls(writeFile("bugs.txt", "3")),
                say("{\"bugs\": \"3\"}"),
                say("{}"),
                say("In plain words."));
    Session session = reeve.session(script, "profile: manual");

    Json parked = send(session, "outputSchema", Json.parse(SCHEMA).node()).expect(200);
    new Card(reeve.api(), parked.text("approvalId")).approve();

    Json ending = session.await("turn.ended", 1);
    assertThat(ending.text("errorCode")).isEqualTo("invalid_output");
    assertThat(ending.text("error")).contains("after 2 repairs", "bugs");
    assertThat(script.lastPrompt().userTexts()).hasSize(3).allMatch(text -> text.contains(SCHEMA));
    assertThat(script.lastPrompt().userTexts().getLast()).contains("bugs: string found");
    assertThat(session.complete("And now?")).isEqualTo("In plain words.");
  }

  @Test
  void runPrintsTheValueAloneFromTheRuntimeThatItNames(Reeve reeve) {
    Script script = reeve.provider().script(say("Sure:\n```json\n{\"bugs\": 3}\n```"), say("Yes."));
    Session session = reeve.session("default");
    Path project = reeve.machine().newDirectory();
    Path file = reeve.machine().write(project.resolve("bugs.json"), "\uFEFF" + SCHEMA + "\r\n");
    String runtime = "native:chat/" + script.name();

    Json printed =
        reeve
            .run(
                "run",
                "--dir=" + project,
                "--session=" + session.id(),
                "--runtime=" + runtime,
                "--schema=" + file,
                "Count the bugs.")
            .json();

    assertThat(printed).isEqualTo(Json.parse("{\"bugs\": 3}"));
    assertThat(session.show().text("runtime")).isEqualTo(runtime);
    assertThat(session.complete("Still there?")).isEqualTo("Yes.");
  }

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL)
  void everyHarnessIsGivenTheSchemaAndRepairsAWrongAnswer(Agent agent, Reeve reeve) {
    Script script = reeve.provider().script(say("{\"bugs\": \"two\"}"), say("{\"bugs\": 2}"));

    Json result =
        send(agent.session(reeve, script), "outputSchema", Json.parse(SCHEMA).node()).expect(200);

    assertThat(result.number("output/bugs")).isEqualTo(2);
    assertThat(script.prompts().getFirst().userTexts()).anyMatch(text -> text.contains(SCHEMA));
    assertThat(script.lastPrompt().userTexts()).anyMatch(text -> text.contains("string found"));
    assertThat(script.steps()).containsExactly(0, 1);
  }

  @Test
  void aBadSchemaOrRuntimeIsRefusedAndNothingIsStored(Reeve reeve) {
    Session session = reeve.session(reeve.provider().script(say("{\"bugs\": 0}")));

    assertThat(
            send(session, "outputSchema", Map.of("type", "strnig"))
                .expectProblem(400, "invalid_schema"))
        .contains("type");
    assertThat(send(session, "runtime", "native:cht/m").expectProblem(400, "invalid_runtime"))
        .contains("chat");
    assertThat(send(session, "runtime", "codx").expectProblem(400, "invalid_runtime"))
        .contains("codex");
    reeve.api().get(session.path()).expectProblem(404, "session_not_found");
  }

  private static Response send(Session session, String field, Object value) {
    return session
        .api()
        .post(
            session.path() + "/messages?wait=true",
            Map.of("text", "Count the bugs.", "role", session.role(), field, value));
  }
}
