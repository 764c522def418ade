package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a CLI's turn makes of a provider that falters. */
@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class OddAnswersTest {
  @ParameterizedTest
  @EnumSource(names = "NATIVE", mode = EnumSource.Mode.EXCLUDE)
  void anAnswerThatBreaksOffIsAskedForAgainAndNothingOfItIsKept(Agent agent, Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    var broken =
        new Reply.BrokenOff(calls(agent.shell("echo half >> log")).saying("Half a thought."));
    Script script =
        reeve
            .provider()
            .inOrder(calls(agent.shell("echo whole >> log")), broken, broken, say("Done."));
    Session session = agent.session(reeve, script, "profile: autonomous").in(project);

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    assertThat(project.resolve("log")).hasContent("whole");
    assertThat(script.steps()).containsExactly(0, 1, 1, 1);
    assertThat(session.texts("notice", "text"))
        .hasSize(2)
        .allMatch(it -> it.contains("Trying again"));
  }
}
