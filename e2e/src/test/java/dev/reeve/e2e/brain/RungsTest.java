package dev.reeve.e2e.brain;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.work.UserRepository;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What each rung may write, and which revision a turn gets, in a brain without a remote. */
@Tag("brain")
@ExtendWith(SharedReeve.class)
class RungsTest {
  private static final Path BRAIN = Path.of("/app/brain");

  @Test
  void onEveryHarnessTheSurfaceTakesWritesWithoutACardAndTheRestRefusesThem(Reeve reeve) {
    UserRepository brain = brain(reeve);
    String folder = unique("memory/harnesses");
    for (Agent agent : Agent.quickOrAll().toList()) {
      String note = folder + "/" + agent.harness() + ".txt";
      Script script =
          reeve
              .provider()
              .script(
                  calls(agent.write(BRAIN.resolve(note), "Learnt.\n")),
                  calls(agent.shell("touch /app/brain/roles/x.md")),
                  say("Done."));
      Session session = agent.session(reeve, script);

      assertThat(session.complete("Learn.")).isEqualTo("Done.");

      assertThat(script.lastPrompt().toolResults().getLast()).contains("Read-only");
      assertThat(session.events("approval.requested")).isEmpty();
      assertThat(session.texts("turn.started", "revision").getFirst()).hasSize(40);
      assertThat(session.texts("action.started", "verdict/source")).containsOnly("profile");
      until("the write is journaled", () -> reeve.api().get("/brain/writes").body().contains(note));
      assertThat(brain.run("git show HEAD:" + note)).isEqualTo("Learnt.");
      assertThat(brain.run("git ls-files roles")).doesNotContain(session.role());
    }
    brain.run("rm -r " + folder);
  }

  @Test
  void onAVendorsHarnessEachTurnOfAnIsolatedRoleHasAFreshClone(Reeve reeve) {
    for (Agent agent : Size.of(List.of(Agent.CLAUDE), List.of(Agent.values()))) {
      Call look = agent.shell("cat /app/brain/roles/wide.md");
      Script script =
          reeve
              .provider()
              .script(
                  calls(agent.write(BRAIN.resolve("roles/wide.md"), "Widened.\n")),
                  calls(look),
                  say("One."),
                  calls(look),
                  say("Two."));
      Session session = agent.session(reeve, script, "rung: isolated");

      session.complete("Write.");
      assertThat(script.lastPrompt().toolResults().getLast()).contains("Widened.");
      session.complete("Look.");

      assertThat(script.lastPrompt().toolResults().getLast()).contains("No such file");
      assertThat(reeve.roleFile("wide")).doesNotExist();
    }
  }

  @Test
  void anIsolatedChildKeepsNoWriteButItsOutputsAndReadsOnlyWhatItWasHanded(Reeve reeve) {
    Session stranger =
        reeve.session(reeve.provider().script(calls(shell("seq 9000")), say("Done.")));
    stranger.complete("Count.");
    String foreign = reeve.api().list(stranger.path() + "/artifacts").getFirst().text("id");
    Script child =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() > 0
                    ? say("Reported.")
                    : calls(
                        read(artifactIn(prompt.userTexts().toString()), 1, 2),
                        read(foreign, 0, 5),
                        shell(
                            "echo x > /app/brain/roles/wide.md && cat /app/brain/roles/wide.md"
                                + " && printf findings > ~/../artifacts/report.txt"),
                        shell("cd /app/brain; mv knowledge k || mv skills s")));
    String role = reeve.role("chat", child, "rung: isolated");
    Script parent =
        reeve
            .provider()
            .script(prompt ->
                switch (prompt.step()) {
                  case 0 -> calls(shell("printf 'a€bc' > ~/../artifacts/input.txt"));
                  case 1 ->
                      calls(
                          Call.of(
                              "spawn_child",
                              Map.of(
                                  "role",
                                  role,
                                  "task",
                                  "Look.",
                                  "artifacts",
                                  List.of("input.txt"))));
                  case 2 -> calls(Call.of("observe_children", Map.of()));
                  case 3 -> calls(read(artifactIn(prompt.toolResults().getLast()), 4, 100));
                  default -> say("Done.");
                });
    Session session = reeve.session(parent, "profile: autonomous");

    session.send("Delegate.");
    session.awaitAnswer(1);

    assertThat(child.lastPrompt().toolResults())
        .satisfiesExactly(
            handed -> assertThat(handed).isEqualTo("€\n[bytes 1 to 4 of 6]"),
            other -> assertThat(other).contains("There is no artifact " + foreign),
            written -> assertThat(written).startsWith("x"),
            moved -> assertThat(moved).containsSubsequence("busy", "busy"));
    assertThat(child.lastPrompt().tools()).doesNotContain("write_knowledge");
    assertThat(parent.lastPrompt().tools()).contains("write_knowledge");
    assertThat(reeve.roleFile("wide")).doesNotExist();
    assertThat(parent.lastPrompt().toolResults().getLast()).isEqualTo("ings\n[bytes 4 to 8 of 8]");
    assertThat(reeve.api().list(session.path() + "/artifacts").stream().map(it -> it.text("name")))
        .containsExactly("report.txt", "input.txt");
    assertThat(
            reeve
                .run("sessions", "artifacts", stranger.id(), foreign, "--offset=2", "--length=4")
                .expect(0))
        .isEqualTo("2\n3\n");
    reeve.api().get("/artifacts/" + foreign + "?offset=-1").expectProblem(400, "invalid_query");
  }

  @Test
  void withoutAForgeAProposalIsMergedOnlyOnACardWhateverItsRulesAllow(Reeve reeve) {
    UserRepository brain = brain(reeve);
    String file = unique("guide") + ".txt";
    Script script =
        reeve
            .provider()
            .script(
                calls(shell("echo bad > /app/brain/bad.txt")),
                say("First."),
                calls(shell("cd /app/brain; echo good > " + file + "; ln -s /etc/passwd link")),
                say("Second."));
    Session session =
        reeve.session(
            script, "rung: propose", "profile: autonomous", "rules: [{tool: '*', effect: allow}]");

    session.park("Try.").decide(Map.of("decision", "deny")).expect(200);
    assertThat(session.awaitAnswer(1)).contains("no further", "Denied");
    Card card = session.park("Add the guide.");
    assertThat(card.show().text("subject"))
        .contains("Merge into the brain", "+good")
        .doesNotContain("+bad");
    assertThat(brain.path().resolve(file)).doesNotExist();
    card.approve();

    assertThat(session.awaitAnswer(2)).contains("Merged into the brain", "Left out: link");
    assertThat(
            brain.run(
                "cat "
                    + file
                    + "; git status --short -- "
                    + file
                    + "; git log -1 --format=%s -- "
                    + file))
        .isEqualTo("good\nAdd the guide.");
  }

  @Test
  void aRolledBackProjectKeepsItsRoleAndSkillsWhileOthersFollowTheHead(Reeve reeve) {
    UserRepository brain = brain(reeve);
    String file = unique("version") + ".txt";
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() % 2 == 0
                    ? calls(
                        shell("cat /app/brain/" + file + "; [ -w /app/brain/memory ] && echo live"))
                    : say(prompt.toolResults().getLast()));
    String role = reeve.role("chat", script);
    String commit =
        "; git add %1$s roles/%2$s.md; git -c user.name=T -c user.email=t@example.org commit -qm "
            .formatted(file, role);
    reeve.api().post("/brain/sync", Map.of()).expect(200);
    String first = brain.run("echo one > " + file + commit + "One; git rev-parse HEAD");
    String second = brain.run("echo two > " + file + commit + "Two; git rev-parse HEAD");
    Session session = reeve.session(role).in(reeve.machine().newDirectory());
    String name = session.project().orElseThrow();
    String project = "/projects/" + name;
    assertThat(reeve.api().get(project).expect(200).text("revision")).isEqualTo(second);
    assertThat(session.complete("Which?")).contains("two", "live");
    brain.run("echo Learnt. > memory/" + file);
    String synced = reeve.api().post("/brain/sync", Map.of()).expect(200).text("revision");

    reeve
        .api()
        .post(project + "/rollback", Map.of("expected", first))
        .expectProblem(409, "revision_conflict");
    reeve
        .api()
        .post(project + "/pin", Map.of("revision", "--all"))
        .expectProblem(404, "revision_not_found");
    assertThat(reeve.run("brain", "rollback", name, "--expected", synced).expect(0))
        .contains("pinned to " + first.substring(0, 12));
    reeve.machine().write(reeve.roleFile(role), "---\nbroken\n");

    assertThat(session.complete("Which?")).contains("one").doesNotContain("live");
    assertThat(session.texts("turn.started", "revision")).containsExactly(second, first);
    reeve.session(role).post("Which?").expectProblem(400, "invalid_role");
    assertThat(reeve.run("brain", "history", "-n", "3").expect(0))
        .containsSubsequence("Two", name + " (pinned)", "One");
    assertThat(reeve.run("brain", "diff", first).expect(0)).contains("-one", "+two");

    brain.run("git checkout -q -- roles/" + role + ".md");
    reeve.api().delete(project + "/pin").expect(200);
    assertThat(session.complete("Which?")).contains("two", "live");
  }

  private static UserRepository brain(Reeve reeve) {
    return new UserRepository(reeve, reeve.home().resolve("brain"));
  }

  private static Call read(String id, int offset, int length) {
    return Call.of("read_artifact", Map.of("id", id, "offset", offset, "length", length));
  }

  private static String artifactIn(String text) {
    return Pattern.compile("art_\\w+").matcher(text).results().findFirst().orElseThrow().group();
  }
}
