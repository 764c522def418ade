package dev.reeve.e2e.brain;

import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Gitea;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.work.UserRepository;
import dev.reeve.stack.fixture.TestServers;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Two workers and a person share one brain on a real Gitea. */
@Tag("brain")
@ExtendWith(Gitea.Shared.class)
class RemoteTest {
  @AutoClose private final Reeve reeve = new Reeve();
  private final UserRepository brain = new UserRepository(reeve, reeve.home().resolve("brain"));

  @Test
  void killsLoseNoWriteAndADelegatedProposalBecomesAPullRequest(Gitea gitea) {
    TestServers servers = TestServers.shared();
    reeve.configure(
        """
        servers: { postgres: "%s", redis: "%s", temporal: "%s" }
        timing: { sweep: 200ms }
        """
            .formatted(servers.newDatabase(), servers.redisUrl(), servers.temporalAddress()));
    reeve.up();
    Command worker = reeve.start("up", "--only", "worker");
    Gitea.Repository remote = gitea.newRepository();
    brain.run("git remote add origin " + remote.urlWithToken() + "; echo mine >> roles/default.md");
    assertThat(reeve.run("brain", "sync").expect(0))
        .contains(remote.url())
        .doesNotContain(gitea.token());
    var person = new UserRepository(reeve, reeve.machine().newDirectory());
    person.run(
        "git clone -q %s .; git config user.name P; git config user.email p@example.org"
            .formatted(remote.urlWithToken()));

    int rounds = Size.of(1, 5);
    for (int round = 0; round < rounds; round++) {
      worker.awaitOutput("is up on");
      write(round, "before", person);
      // Each write gives the sync work, so that the kill tends to land within a round.
      worker.process().destroyForcibly();
      write(round, "after", person);
      if (round + 1 < rounds) {
        worker = reeve.start("up", "--only", "worker");
      }
    }

    Json status = reeve.api().post("/brain/sync", Map.of()).expect(200);
    assertThat(status.has("problem")).as(status.toString()).isFalse();
    String published = person.run("git pull -q --rebase; cat memory/* knowledge/*");
    for (int round = 0; round < rounds; round++) {
      for (String writer : List.of("agent", "person")) {
        assertThat(published).contains(writer + " before " + round, writer + " after " + round);
      }
    }
    assertThat(brain.run("cat memory/* knowledge/*")).isEqualTo(published);
    assertThat(brain.run("git diff HEAD")).contains("+mine");
    assertThat(person.run("ls roles; cat roles/default.md")).doesNotContain("mine", "role-");

    proposeThroughAChild(remote, person);
  }

  /** Both add to the same file too, which git cannot merge. */
  private void write(int round, String when, UserRepository person) {
    String mark = when + " " + round;
    String append = "echo %1$s %2$s | tee -a memory/shared.txt > 'knowledge/%1$s %2$s.txt'";
    String agents = "cd /app/brain; " + append.formatted("agent", mark);
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() == 0 || prompt.toolResults().getLast().contains("unknown")
                    ? calls(shell(agents))
                    : say("Done."));
    Session session = reeve.session(script);
    session.send("Learn.");
    person.run(
        """
        for attempt in $(seq 50); do
          git fetch -q; git reset -q --hard origin/main; mkdir -p memory knowledge
          %s; git add .; git commit -qm Note
          git push -q 2> /dev/null && exit
        done; exit 1\
        """
            .formatted(append.formatted("person", mark)));
    session.awaitAnswer(1);
  }

  private void proposeThroughAChild(Gitea.Repository remote, UserRepository person) {
    brain.run(
        "echo private > own.txt; git add own.txt; git -c user.name=O -c user.email=o@example.org commit -qm Own");
    Call edit = shell("mkdir /app/brain/skills; echo Prune. > /app/brain/skills/prune.md");
    String proposer =
        reeve.role(
            "chat", reeve.provider().script(calls(edit), say("It was missing.")), "rung: propose");
    Script live =
        reeve
            .provider()
            .script(
                calls(Call.of("spawn_child", Map.of("role", proposer, "task", "Add a skill."))),
                calls(Call.of("observe_children", Map.of())),
                say("Delegated."));
    Session session = reeve.session(live, "rules: [{tool: spawn_child, effect: allow}]");

    session.send("Get a skill added.");
    session.awaitAnswer(1);

    assertThat(live.lastPrompt().toolResults().getLast()).contains("Opened pull request #1");
    Json pull = remote.pulls().getFirst();
    assertThat(List.of(pull.text("title"), pull.text("body")))
        .containsExactly("Add a skill.", "It was missing.");
    String branch = "origin/" + pull.text("head/ref");
    assertThat(person.run("git pull -q; git diff --name-only main " + branch))
        .isEqualTo("skills/prune.md");
    assertThat(brain.path().resolve("skills")).doesNotExist();

    person.run("git merge -q " + branch + "; git push -q");
    until("the merge is live", () -> Files.exists(brain.path().resolve("skills/prune.md")));
    assertThat(person.run("git pull -q; ls")).doesNotContain("own.txt");
  }
}
