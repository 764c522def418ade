package dev.reeve.e2e.release;

import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.deleteIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.release.Homes.Worker;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.Sleeper;
import dev.reeve.e2e.work.UserRepository;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("release")
class ClusterTest {
  private static final String AUTONOMOUS = "profile: autonomous";
  private static final String ASKS = "rules: [{ tool: mcp__tracker__delete_issue, effect: ask }]";

  @AutoClose private final Homes homes = new Homes();
  private final Reeve reeve = homes.reeve;
  private final Api api = reeve.api();

  @Test
  void aParkedSessionGoesOnFromItsCopyWhenItsHostIsGone() {
    homes.up(2);
    String control = "127.0.0.1:" + URI.create(api.url()).getPort();
    Script model =
        reeve
            .provider()
            .script(
                calls(shell("echo one > notes; echo mine > ~/kept; pwd")),
                say("Written."),
                calls(shell("echo two >> notes; pwd")),
                calls(deleteIssue("old")),
                calls(shell("cat notes ~/kept; pwd"), shell(tunnel(control))),
                say("Read."));
    Session session = homes.session(model, AUTONOMOUS, ASKS, "network: ['" + control + "']");
    session.complete("Write.");
    Card card = session.park("Go on.");
    Worker first = homes.holderOf(model);
    assertThat(api.get(session.path() + "/diff?turn=1").body()).contains("+one");

    first.stop();
    assertThat(homes.host(first).text("status")).isEqualTo("down");
    card.approve();

    assertThat(session.awaitAnswer(2)).isEqualTo("Read.");
    Worker second = homes.otherThan(first);
    assertThat(model.lastPrompt().toolResults().reversed().subList(0, 2))
        .satisfiesExactly(
            refused -> assertThat(refused).contains("403"),
            read -> assertThat(read).contains("one\ntwo\nmine\n" + second.workspace(session)));
    assertThat(model.lastPrompt().text()).contains("has moved from the host " + first.name());
    assertThat(reeve.tracker().effects("old")).isOne();
    api.post(session.path() + "/undo", Map.of("turn", 2)).expect(200);
    assertThat(second.workspace(session).resolve("notes")).hasContent("one");
    assertThat(reeve.home().resolve("sessions").resolve(session.id())).doesNotExist();
  }

  @Test
  @Tag("full")
  void everyTurnOfManySessionsFindsItsOwnFiles() {
    homes.up(2);
    Script model =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() % 2 == 0
                    ? calls(shell("echo line >> log; echo count=$(wc -l < log)"))
                    : say(prompt.toolResults().getLast()));
    String role = homes.session(model, AUTONOMOUS).role();

    Stream.generate(() -> reeve.session(role)).limit(6).toList().parallelStream()
        .forEach(session -> {
          for (int turn = 1; turn <= 4; turn++) {
            assertThat(session.complete("Count.")).contains("count=" + turn);
          }
        });

    assertThat(reeve.run("hosts", "list").expect(0))
        .contains(homes.workers.getFirst().name(), homes.workers.getLast().name());
  }

  @Test
  @Tag("full")
  void sigtermHandsATurnOverWithAllThatItWrote() {
    homes.up(2);
    var sleeper = new Sleeper();
    Script model =
        reeve
            .provider()
            .script(
                calls(shell("pwd")),
                calls(
                    shell(
                        "head -c 9000000 /dev/urandom > big; sha256sum big > sum; "
                            + sleeper.command())),
                calls(shell("sha256sum -c sum; pwd")),
                say("Done."));
    Session session = homes.session(model, AUTONOMOUS);
    session.send("Work.");
    sleeper.awaitRunning();
    Worker first = homes.holderOf(model);

    first.stop();

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(model.lastPrompt().toolResults().getLast())
        .contains("big: OK", homes.otherThan(first).workspace(session).toString());
    assertThat(session.texts("notice", "text")).anyMatch(text -> text.contains("as it left them"));
    first.start().awaitUp();
    until("the old folder is cleared", () -> !Files.exists(first.workspace(session)));
    assertThat(first.home.resolve("stranded")).doesNotExist();
  }

  @Test
  @Tag("full")
  void aKilledTurnIsToldWhatIsLostAndItsHostKeepsThat() {
    homes.up(2);
    var hold = new Hold();
    Script model =
        reeve
            .provider()
            .script(
                calls(shell("touch early")),
                say("One."),
                calls(shell("touch late; pwd")),
                calls(shell("ls")).heldBy(hold),
                say("Two."));
    Session session = homes.session(model, AUTONOMOUS);
    session.complete("Begin.");
    session.send("Go on.");
    hold.awaitArrival();
    Worker first = homes.holderOf(model);

    first.kill();
    hold.release();

    assertThat(session.awaitAnswer(2)).isEqualTo("Two.");
    assertThat(model.lastPrompt().toolResults().getLast()).contains("early").doesNotContain("late");
    assertThat(model.lastPrompt().text()).contains("later changes are lost");
    Path kept = Path.of(first.start().process.awaitOutput("They are in (\\S+)"));
    assertThat(kept.resolve("workspace/late")).exists();
  }

  @Test
  @Tag("full")
  void aProjectWaitsForItsHostAndAWorktreeMovesToAnotherClone() {
    homes.up(2);
    UserRepository repository = UserRepository.create(reeve);
    Script editor = reeve.provider().script(calls(shell("echo $HOME/")), say("A."), say("B."));
    Session inPlace = homes.session(editor, AUTONOMOUS).in(repository.path());
    inPlace.complete("Look.");
    Worker owner = homes.holderOf(editor);
    Script committer =
        reeve
            .provider()
            .script(
                calls(shell("echo 1 > one; git add one; git commit -qm One; touch loose")),
                say("One."),
                calls(shell("git add loose; git commit -qm Two")),
                say("Two."));
    Session branch = homes.session(committer, AUTONOMOUS).in(repository.path());
    api.post(
            branch.path() + "/messages?wait=true",
            Map.of(
                "text",
                "Go.",
                "role",
                branch.role(),
                "project",
                branch.project().orElseThrow(),
                "worktree",
                true))
        .expect(200);
    repository.run(
        "git branch -D reeve/"
            + branch.id()
            + "; git reflog expire --expire=now --all; git gc -q --prune=now");

    owner.stop();

    assertThat(inPlace.ask("Again.").text("status")).isEqualTo("waiting");
    assertThat(inPlace.await("turn.resting", 1).text("reason")).contains(owner.name());
    until(
        "the command says why",
        () -> reeve.run("sessions", "show", inPlace.id()).expect(0).contains(owner.name()));
    assertThat(api.get(inPlace.path() + "/diff").expectProblem(503, "host_unavailable"))
        .contains(owner.name());
    assertThat(branch.complete("Again.")).isEqualTo("Two.");
    assertThat(repository.run("git log --format=%s -2 reeve/" + branch.id())).contains("Two\nOne");
    owner.start();
    assertThat(inPlace.awaitAnswer(2)).isEqualTo("B.");
  }

  @Test
  @Tag("full")
  void stopsForksSecretsAndDeletionReachTheHost() {
    homes.up(2);
    api.post("/secrets", Map.of("name", "TOKEN", "value", "hidden-0123456789")).expect(200);
    var sleeper = new Sleeper();
    Script model =
        reeve
            .provider()
            .script(
                calls(shell("printf '%s-%s\\n' hidden 0123456789; pwd")),
                calls(shell("touch made; " + sleeper.command())),
                calls(shell("ls")),
                say("Listed."));
    Session session = homes.session(model, AUTONOMOUS);
    session.send("Work.");
    sleeper.awaitRunning();
    Worker holder = homes.holderOf(model);
    assertThat(model.lastPrompt().text()).doesNotContain("hidden-0123456789");

    session.stop();

    assertThat(session.await("turn.ended", 1).toString()).contains("stopped", "made");
    until("the command has ended", () -> !sleeper.isRunning());
    Json made = api.post(session.path() + "/fork", Map.of()).expect(201);
    assertThat(api.delete(session.path()).status()).isEqualTo(204);
    until("its folder is gone", () -> !Files.exists(holder.workspace(session)));
    holder.stop();
    var fork = new Session(api, made.text("session/id"), session.role(), session.project());
    assertThat(fork.complete("List.")).isEqualTo("Listed.");
    assertThat(model.lastPrompt().toolResults().getLast()).contains("made");
    api.post("/mcp/servers", Map.of("name", "more", "url", reeve.tracker().url()))
        .expectProblem(409, "not_in_cluster");
  }

  @Test
  @Tag("full")
  void whatAHostMadeAloneWaitsForItUntilItIsRemoved() {
    reeve.up();
    Script model =
        reeve
            .provider()
            .script(calls(shell("touch old")), say("A."), calls(shell("ls")), say("B."));
    Session session = reeve.session(model, AUTONOMOUS);
    session.complete("Write.");
    reeve.server().process().destroy();
    reeve.server().finish().expect(0);
    String founder = Homes.read(reeve.home().resolve("host")).strip();
    homes.up(1);
    homes.spread(session.role());

    assertThat(session.ask("List.").text("status")).isEqualTo("waiting");

    assertThat(session.await("turn.resting", 1).text("reason")).contains(founder);
    reeve.run("hosts", "remove", homes.workers.getFirst().name()).expect(1);
    reeve.run("hosts", "remove", founder).expect(0);
    assertThat(session.awaitAnswer(2)).isEqualTo("B.");
  }

  @Test
  @Tag("full")
  void aHomeThatWorkedAloneAndIsNowTheApiHoldsUpOnlyItsOwnSessions() {
    reeve.up();
    Script model = reeve.provider().script(calls(shell("touch old")), say("A."), say("B."));
    Session old = reeve.session(model, AUTONOMOUS);
    old.complete("Write.");
    reeve.server().process().destroy();
    reeve.server().finish().expect(0);

    homes.up(1);

    assertThat(homes.session(reeve.provider().script(say("New."))).complete("Hello."))
        .isEqualTo("New.");
    assertThat(old.ask("Again.").text("status")).isEqualTo("waiting");
  }

  @Test
  @Tag("full")
  void aHomeThatLostItsNameKeepsItsFilesAndAProjectsForkIsNotCopied() throws IOException {
    homes.up(1);
    Worker worker = homes.workers.getFirst();
    UserRepository repository = UserRepository.create(reeve);
    repository.run("echo KEY=private > .env");
    Session inPlace = homes.session(reeve.provider().script(say("A."))).in(repository.path());
    inPlace.complete("Look.");
    long uncopied = homes.host(worker).number("uncopied");
    api.post(inPlace.path() + "/fork", Map.of()).expect(201);
    assertThat(homes.host(worker).number("uncopied")).isEqualTo(uncopied + 1);
    Script model = reeve.provider().script(calls(shell("touch made")), say("A."), say("B."));
    Session session = homes.session(model, AUTONOMOUS);
    session.complete("Write.");

    worker.stop();
    Files.createFile(worker.workspace(session).resolve("uncopied"));
    Files.delete(worker.home.resolve("host"));
    worker.start().awaitUp();

    assertThat(session.complete("Again.")).isEqualTo("B.");
    Path kept = Path.of(worker.process.awaitOutput("They are in (\\S+)"));
    assertThat(kept.resolve("workspace/uncopied")).exists();
  }

  @Test
  @Tag("full")
  void runsAndComparisonsUseRevisionsThatOnlyTheApiHad() {
    homes.up(2);
    Script model = reeve.provider().script(calls(shell("cp given made")), say("Done."));
    String role = reeve.role("chat", model, AUTONOMOUS);
    reeve
        .machine()
        .write(
            reeve.home().resolve("brain/scenarios/relay.yaml"),
            """
            role: %s
            steps:
              write: { run: "echo baton > given" }
              copy: { prompt: Copy., needs: write }
              check: { run: "grep baton made", needs: copy }
            """
                .formatted(role));
    String project =
        reeve.session(role).in(UserRepository.create(reeve).path()).project().orElseThrow();
    String manifest =
        "role: %s\npolicy: {replicates: 2}\ntasks: {copy: {prompt: Copy., files: {given: x}, check: 'test -f made'}}"
            .formatted(role);

    for (Map<String, ?> request :
        List.of(
            Map.<String, Object>of(),
            Map.<String, Object>of("project", project, "worktree", true))) {
      String run = "/runs/" + api.post("/scenarios/relay/runs", request).expect(202).text("id");
      until("the run ends", () -> api.get(run).expect(200).has("endedAt"));
      assertThat(api.get(run).expect(200).text("status"))
          .as(api.get(run).body())
          .isEqualTo("succeeded");
    }
    String card =
        "/scorecards/" + api.post("/scorecards", Map.of("source", manifest)).expect(202).text("id");

    until("the verdict", () -> api.get(card).expect(200).has("verdict"));
    assertThat(api.get(card).expect(200).list("pairs"))
        .hasSize(2)
        .allMatch(pair -> pair.text("candidate/outcome").equals("passed"), api.get(card).body());
  }

  @Test
  @Tag("full")
  void aPushedRoleAndAnAgentsNotesReachEveryHostsBrain() {
    Script model =
        reeve
            .provider()
            .script(calls(shell("echo seen > /app/brain/memory/note.md")), say("Noted."));
    UserRepository author = UserRepository.create(reeve);
    Path remote = reeve.machine().newDirectory();
    List<Path> all = List.of(reeve.home(), homes.newWorker().home, homes.newWorker().home);
    reeve.machine().write(author.path().resolve("roles/default.md"), "Help.");
    reeve.machine().write(author.path().resolve("runners/example.sh"), "true");
    author.run("git add roles runners; git commit -qm Roles; git clone -q --bare . " + remote);
    all.forEach(home -> author.run("git clone -q " + remote + " " + home + "/brain"));
    homes.workers.forEach(Worker::start);
    homes.up(0);

    reeve
        .machine()
        .write(
            author.path().resolve("roles/noter.md"),
            "---\nruntime: native:chat/%s\n%s\n---\nNote.".formatted(model.name(), AUTONOMOUS));
    author.run("git add roles; git commit -qm Noter; git push -q " + remote + " HEAD");

    until(
        "all have the role",
        () -> all.stream().allMatch(home -> Files.exists(home.resolve("brain/roles/noter.md"))));
    assertThat(reeve.session("noter").complete("Note it.")).isEqualTo("Noted.");
    until(
        "all have the note",
        () -> all.stream().allMatch(home -> Files.exists(home.resolve("brain/memory/note.md"))));
  }

  /** Asks the jail's proxy for a tunnel, and prints its status line. */
  private static String tunnel(String target) {
    return "proxy=${http_proxy#*//}; exec 3<>/dev/tcp/${proxy%%:*}/${proxy##*:};"
        + " printf 'CONNECT %1$s HTTP/1.1\\r\\nHost: %1$s\\r\\n\\r\\n' >&3; head -n 1 <&3"
            .formatted(target);
  }
}
