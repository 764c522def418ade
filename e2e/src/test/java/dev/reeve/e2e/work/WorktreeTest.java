package dev.reeve.e2e.work;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("work")
@ExtendWith(SharedReeve.class)
class WorktreeTest {
  private static final String USERS_STATE =
      "git status --porcelain; git stash list; git rev-parse main; git diff HEAD; git fsck";

  @Test
  void twoSessionsTrampleNeitherTheUserNorEachOther(Reeve reeve) {
    var user = UserRepository.create(reeve);
    user.run("echo stashed > b.txt; git stash -q; echo mine > b.txt; git add b.txt; touch draft");
    String before = user.run(USERS_STATE);
    Session first = work(user, "cat b.txt; echo 1 > first; git add .; git commit -qm one");

    Session second =
        work(
            user,
            """
            git checkout -qb topic; echo 2 > second; git add .; git commit -qm two
            git branch -D main reeve/%1$s; git stash clear
            git push -q origin :reeve/%1$s || echo push refused
            touch "$(cat .git/objects/info/alternates)/x" || echo objects refused
            ls %2$s/.git || echo project unseen
            """
                .formatted(first.id(), user.path()));

    assertThat(first.texts("action.finished", "output").getFirst()).startsWith("two");
    assertThat(first.texts("notice", "text").getFirst())
        .contains("reeve/" + first.id(), "uncommitted changes are not in it");
    assertThat(second.texts("action.finished", "output").getFirst())
        .contains("push refused", "objects refused", "project unseen");
    assertThat(user.run(USERS_STATE)).isEqualTo(before);
    String log = "git log --format='%s %an' --name-only main..reeve/";
    assertThat(user.run(log + first.id())).isEqualTo("one Tester\n\nfirst");
    assertThat(user.run(log + second.id())).isEqualTo("two Tester\n\nsecond");

    reeve.api().post(second.path() + "/undo", "").expect(200);

    assertThat(user.run(log + second.id())).isEmpty();
    assertThat(user.run(log + first.id())).startsWith("one");
  }

  @Test
  void nothingInTheRepositoryIsRunAndTheBranchGetsAValidUnusedName(Reeve reeve) {
    var user = UserRepository.create(reeve);
    String id = unique("odd");
    user.run(
        """
        git branch reeve/%s-.x-lock
        printf '#!/bin/sh\\ntouch %s/ran\\n' > .git/planted; chmod +x .git/planted; mkdir -p .git/hooks
        for hook in post-checkout reference-transaction; do cp .git/planted .git/hooks/$hook; done
        echo '* filter=planted' > .gitattributes; git add .; git -c core.hooksPath=none commit -qm more
        for key in core.fsmonitor filter.planted.smudge hook.planted.command; do
          git config $key $PWD/.git/planted
        done
        git config hook.planted.event reference-transaction
        """
            .formatted(id, user.path()));

    work(user, id + "..x.lock", "git commit -q --allow-empty -m empty");

    assertThat(user.path().resolve("ran")).doesNotExist();
    assertThat(user.run("git log -1 --format=%s reeve/" + id + "-.x-lock-2")).isEqualTo("empty");
  }

  @Test
  void aBranchThatTheUserHasAddedToIsLeftAlone(Reeve reeve) {
    var user = UserRepository.create(reeve);
    Session session = work(user, "git commit -q --allow-empty -m agent");
    String branch = "reeve/" + session.id();
    user.run("git switch -q " + branch + "; git commit -q --allow-empty -m user; git switch -q -");

    session.complete("Again.");

    assertThat(user.run("git log -1 --format=%s " + branch)).isEqualTo("user");
    assertThat(session.texts("notice", "text").getLast()).contains("was not updated", "Rename it");
  }

  @Test
  void aMissingBranchComesBackWithoutANewCommit(Reeve reeve) {
    var user = UserRepository.create(reeve);
    Session session = work(user, "touch made; git add .; git commit -qm agent");
    user.run("git branch -D reeve/" + session.id() + "; git gc -q --prune=now");

    session.complete("Again.");

    assertThat(user.run("git log --format=%s reeve/" + session.id())).isEqualTo("agent\nfirst");
  }

  @Test
  void untrackedRegistrySettingsAreCopiedWithoutCredentialsAndNoLinkIsFollowed(Reeve reeve) {
    var user = UserRepository.create(reeve);
    user.run(
        "printf 'registry=https://r.example/\\n_auth=s3cret\\n' > .npmrc; ln -s b.txt .yarnrc.yml");

    Session session = work(user, "cat .npmrc; git status -s --ignored");

    assertThat(session.texts("action.finished", "output").getFirst().strip())
        .isEqualTo("registry=https://r.example/\n!! .npmrc");
  }

  @Test
  void aWorktreeNeedsTheRootOfARepositoryWithACommit(Reeve reeve) {
    var user = UserRepository.create(reeve);
    user.run("git init -q empty");
    Session session = reeve.session(reeve.provider().script(say("Unused.")));

    assertThat(refusal(session)).contains("needs a project");
    assertThat(refusal(session.in(user.path().resolve("src")))).contains("not the root");
    assertThat(refusal(session.in(user.path().resolve("empty")))).contains("no commit");
  }

  private static String refusal(Session session) {
    return send(session).expectProblem(400, "no_repository");
  }

  private static Session work(UserRepository user, String command) {
    return work(user, unique("session"), command);
  }

  /** The agent runs the command in each turn. */
  private static Session work(UserRepository user, String id, String command) {
    Reeve reeve = user.reeve();
    Script script =
        reeve
            .provider()
            .script(prompt -> prompt.step() % 2 == 0 ? calls(shell(command)) : say("Done."));
    String role = reeve.role("chat", script, "profile: autonomous");
    Path project = user.path();
    Session session = new Session(reeve.api(), id, role, Optional.empty()).in(project);
    var result = send(session).expect(200);
    assertThat(result.text("status")).as("%s", result).isEqualTo("completed");
    return session;
  }

  private static Response send(Session session) {
    Map<String, Object> message =
        new HashMap<>(Map.of("text", "Work.", "role", session.role(), "worktree", true));
    session.project().ifPresent(name -> message.put("project", name));
    return session.api().post(session.path() + "/messages?wait=true", message);
  }
}
