package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Gitea;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** From a task to a pull request on a real Gitea. */
@Tag("work")
@ExtendWith({SharedReeve.class, Gitea.Shared.class})
class PullRequestTest {
  private static final String OFFLINE = "network: none";
  private static final Call FIX = shell("echo fixed > b.txt; git commit -qam 'Fix b'");
  private static final Call OPEN =
      Call.of("open_pull_request", Map.of("title", "Fix b", "body", "It was two."));

  @Test
  void oneCardShowsTheDiffAndTheCommitAndALaterTurnUpdatesThePullRequest(Reeve reeve, Gitea gitea)
      throws IOException {
    Gitea.Repository remote = gitea.newRepository();
    UserRepository user = pushedTo(reeve, remote.urlWithToken());
    user.run(
        "echo own > own.txt; git add .; GIT_COMMITTER_DATE=2020-01-01T00:00 git commit -qm Own");
    Call amend = shell("echo better > b.txt; git commit -qa --amend --no-edit");
    Script script =
        reeve
            .provider()
            .script(calls(FIX, OPEN), say("Done."), calls(amend, OPEN), say("Improved."));
    Session session = reeve.session(script, OFFLINE);

    Command run = run(reeve, user, session, "--worktree");
    run.awaitOutput("Approve\\?");
    String commit = user.run("git rev-parse reeve/" + session.id());
    assertThat(run.output())
        .contains(remote.url(), "Commit " + commit, "into main", "-two", "+fixed", "+own")
        .contains("2 commits, with 1 dated before this session");
    assertThat(user.run("git ls-remote origin")).doesNotContain(commit);
    run.type("o");

    String shown = run.finish().expect(0);
    Json pull = remote.pulls().getFirst();
    assertThat(shown).containsSubsequence("Done.", pull.text("html_url")).containsOnlyOnce("Done.");
    assertThat(pull.text("head/sha")).isEqualTo(commit);
    assertThat(pull.text("body")).isEqualTo("It was two.");
    assertThat(session.events("approval.requested")).hasSize(1);
    assertThat(script.lastPrompt().userTexts().toString()).containsOnlyOnce("open_pull_request");

    session.park("Improve it.").approve();
    assertThat(session.awaitAnswer(2)).contains("Updated pull request #1");
    assertThat(remote.pulls()).hasSize(1);
    assertThat(user.run("git ls-remote origin reeve/" + session.id()))
        .startsWith(user.run("git rev-parse reeve/" + session.id()));
    assertThat(shown + session.journal()).doesNotContain(gitea.token());
  }

  @Test
  void reeveCommitsAndAsksWhenTheAgentDoesNotAndTheBaseMayMoveOn(Reeve reeve, Gitea gitea) {
    Gitea.Repository remote = gitea.newRepository();
    UserRepository user = pushedTo(reeve, remote.urlWithToken());
    user.run("echo mine > src/a.txt");
    Script script =
        reeve
            .provider()
            .script(calls(writeFile("it's *.txt", "new\n"), shell("rm b.txt")), say("Replaced b."));
    Session session = reeve.session(script, OFFLINE);

    run(reeve, user, session, "--detach").finish().expect(0);
    Card card = session.awaitCard(1);
    assertThat(card.show().text("subject")).contains("+new", "-two").doesNotContain("mine");
    user.run("git commit -qam moved; git push -q origin main");
    card.approve();

    String answer = session.awaitAnswer(1);
    Json pull = remote.pulls().getFirst();
    assertThat(answer).containsSubsequence("Replaced b.", pull.text("html_url"));
    assertThat(pull.text("title")).isEqualTo("Fix it.");
    assertThat(session.events("approval.requested")).hasSize(1);
  }

  @Test
  void commitsThatHoldAStoredSecretReachNoCard(Reeve reeve) {
    reeve.api().post("/secrets", Map.of("name", "LEAKED", "value", "a-value-in-plain-sight"));
    UserRepository user = pushedToBareRepository(reeve);
    user.run("echo token=a-value-in-plain-sight > settings.txt");
    Script script =
        reeve.provider().script(calls(shell("git add -A; git commit -qm all"), OPEN), say("Done."));

    reeve.session(script, OFFLINE).in(user.path()).complete("Propose it.");

    assertThat(script.lastPrompt().toolResults().getLast()).contains("stored secret");
    assertThat(reeve.api().cardsAbout("a-value-in-plain-sight")).isEmpty();
    assertThat(reeve.api().delete("/secrets/LEAKED").status()).isEqualTo(204);
  }

  @Test
  void aDenialIsNotAskedAgain(Reeve reeve) {
    UserRepository user = pushedToBareRepository(reeve);
    Session session =
        reeve
            .session(reeve.provider().script(calls(FIX, OPEN), say("Done.")), OFFLINE)
            .in(user.path());
    var message =
        Map.of(
            "text",
            "Fix it.",
            "role",
            session.role(),
            "project",
            session.project().orElseThrow(),
            "pullRequest",
            true);
    reeve.api().post(session.path() + "/messages", message).expect(202);

    session.awaitCard(1).decide(Map.of("decision", "deny", "reason", "not yet")).expect(200);

    assertThat(session.awaitAnswer(1)).contains("No pull request was opened", "not yet");
    assertThat(user.run("git ls-remote origin")).doesNotContain("reeve/");
  }

  @Test
  void aCommitThatChangedAfterItsCardIsNotPushed(Reeve reeve) {
    UserRepository user = pushedToBareRepository(reeve);
    Script script = reeve.provider().script(calls(FIX, OPEN), say("Done."));
    Session session = reeve.session(script, OFFLINE).in(user.path());
    Card card = session.park("Fix it.");

    user.run("echo unseen > b.txt; git commit -qa --amend --no-edit");
    card.approve();

    session.awaitAnswer(1);
    assertThat(script.lastPrompt().toolResults().getLast()).contains("has changed since");
    assertThat(user.run("git ls-remote origin")).doesNotContain("reeve/");
  }

  @Test
  void theAgentIsToldWhatIsMissingAndWithoutARemoteGetsABranch(Reeve reeve) {
    UserRepository user = UserRepository.create(reeve);
    Script script =
        reeve
            .provider()
            .script(
                calls(OPEN, shell("git switch -qc work; echo x > b.txt"), OPEN, FIX, OPEN),
                say("Done."));
    Session session =
        reeve
            .session(script, OFFLINE, "rules: [{ tool: open_pull_request, effect: allow }]")
            .in(user.path());

    session.complete("Fix it.");

    assertThat(String.join("\n", script.lastPrompt().toolResults()))
        .containsSubsequence("has no commit that", "not committed: b.txt", "has no remote");
    assertThat(user.run("git show reeve/" + session.id() + ":b.txt")).isEqualTo("fixed");
  }

  @Test
  void aRepositoryThatAnAgentCreatedIsNotTrustedWithARemote(Reeve reeve) {
    Call create = shell("git init -q; git remote add origin " + reeve.machine().newDirectory());
    Script script = reeve.provider().script(calls(create, OPEN), say("Done."));

    reeve.session(script, OFFLINE).in(reeve.machine().newDirectory()).complete("Publish.");

    assertThat(script.prompts().getFirst().tools()).doesNotContain("open_pull_request");
    assertThat(script.lastPrompt().toolResults().getLast()).contains("must check .git/config");
  }

  private static Command run(Reeve reeve, UserRepository user, Session session, String option) {
    return reeve.start(
        "run",
        "--pr",
        "--dir=" + user.path(),
        "--role=" + session.role(),
        "--session=" + session.id(),
        option,
        "Fix it.");
  }

  private static UserRepository pushedToBareRepository(Reeve reeve) {
    String bare = reeve.machine().newDirectory().toString();
    reeve
        .machine()
        .run("/bin/sh", "-c", "$REEVE_TOOLS/bin/git init -q --bare -b main " + bare)
        .expect(0);
    return pushedTo(reeve, bare);
  }

  private static UserRepository pushedTo(Reeve reeve, String url) {
    UserRepository user = UserRepository.create(reeve);
    user.run("git remote add origin " + url + "; git push -q origin main");
    return user;
  }
}
