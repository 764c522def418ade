package dev.reeve.e2e.brain;

import static dev.reeve.e2e.base.Names.unique;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.work.UserRepository;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Which version of its program a turn runs. */
@Tag("brain")
@ExtendWith(SharedReeve.class)
class RunnerRevisionTest {
  private final String file = "runners/" + unique("runner") + ".sh";

  @Test
  void anEditWhileATurnIsParkedAppliesFromTheNextTurn(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Runners.write(reeve, file, "boot; run 'echo old >> log'; run 'touch asked'");
    Session session =
        session(reeve, "rules: [{ tool: shell, command: \"touch asked*\", effect: ask }]")
            .in(project);

    Card card = session.park("Go.");
    Runners.write(reeve, file, "boot; run 'echo new >> log'");
    card.approve();
    session.awaitAnswer(1);
    session.complete("Again.");

    assertThat(project.resolve("asked")).exists();
    assertThat(project.resolve("log")).hasContent("old\nnew");
    assertThat(session.events("runner.asked").stream().filter(asked -> asked.has("call")))
        .map(asked -> asked.text("call/id"))
        .hasSize(3)
        .doesNotHaveDuplicates();
  }

  @Test
  void aPinnedProjectRunsThePinnedProgramOnARungThatHasAClone(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    Runners.write(reeve, file, "boot; run 'echo pinned >> log'");
    Session session = session(reeve, "rung: isolated").in(project);
    String pinned =
        new UserRepository(reeve, reeve.home().resolve("brain"))
            .run(
                ("export GIT_INDEX_FILE=%s/index; git read-tree HEAD; git add %s roles/%s.md; git -c"
                        + " user.name=T -c user.email=t@example.org commit-tree -p HEAD -m Pin $(git write-tree)")
                    .formatted(reeve.machine().newDirectory(), file, session.role()));
    String pin = "/projects/" + session.project().orElseThrow() + "/pin";
    reeve.api().post(pin, Map.of("revision", pinned)).expect(200);
    Runners.write(reeve, file, "boot; run 'echo head >> log'");

    String answer = session.complete("Go.");

    assertThat(Runners.messages(answer).getFirst().text("revision")).isEqualTo(pinned);
    assertThat(project.resolve("log")).hasContent("pinned");
  }

  private Session session(Reeve reeve, String setting) {
    String runtime = Runners.runtime(reeve.provider().script());
    return Runners.session(
        reeve, runtime, "bash /app/brain/" + file, "profile: autonomous", setting);
  }
}
