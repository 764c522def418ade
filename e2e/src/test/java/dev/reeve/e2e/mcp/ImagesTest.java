package dev.reeve.e2e.mcp;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.outside.Tracker;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("mcp")
@ExtendWith(SharedReeve.class)
class ImagesTest {
  private static final String AUTONOMOUS = "profile: autonomous";

  @Test
  void aToolsImageAndAFilesReachTheModelInLaterTurnsToo(Reeve reeve) throws IOException {
    Path project = reeve.machine().newDirectory();
    Files.write(project.resolve("shot.PNG"), Base64.getDecoder().decode(Tracker.PICTURE));
    Files.writeString(project.resolve("fake.png"), "text");
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    Agent.NATIVE.tracker("file_issue", "picture"),
                    Call.of("read_file", Map.of("path", "shot.PNG")),
                    Call.of("read_file", Map.of("path", "fake.png"))),
                say("Seen."),
                say("Still."));
    Session session = Agent.NATIVE.session(reeve, script, AUTONOMOUS).in(project);

    assertThat(session.complete("Look.")).isEqualTo("Seen.");
    assertThat(session.complete("And now?")).isEqualTo("Still.");

    assertThat(script.prompts().subList(1, 3))
        .allSatisfy(prompt ->
            assertThat(prompt.text()).containsSubsequence(Tracker.PICTURE, Tracker.PICTURE));
    assertThat(script.lastPrompt().toolResults().getLast()).contains("is not a PNG");
    assertThat(session.events("action.finished").toString())
        .contains("images")
        .doesNotContain(Tracker.PICTURE);
  }

  @Tag("full")
  @ParameterizedTest
  @CsvSource({
    "CLAUDE, claude-haiku-4-5-20990101, true",
    "CODEX, gpt-4o-20990101, true",
    "OPENCODE, gpt-4o-20990102, true",
    "CODEX, perhaps-blind, false"
  })
  void aCliIsGivenAnImageIfItsModelIsKnownToSee(
      Agent agent, String model, boolean shown, Reeve reeve) {
    Script script =
        reeve
            .provider()
            .named(
                model,
                prompt ->
                    prompt.step() == 0
                        ? calls(agent.tracker("file_issue", "picture"))
                        : say("Seen."));

    assertThat(agent.session(reeve, script, AUTONOMOUS).complete("Look.")).isEqualTo("Seen.");

    assertThat(script.lastPrompt().toolResults().getFirst()).contains("saved as");
    assertThat(script.lastPrompt().text().contains("iVBORw0KGgo")).isEqualTo(shown);
  }
}
