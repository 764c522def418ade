package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.readFile;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("work")
@ExtendWith(SharedReeve.class)
class MaskTest {
  @Test
  void secretsAreMaskedFromTheFirstReadAndStaySoInLaterTurns(Reeve reeve) {
    var user = UserRepository.create(reeve);
    user.run(
        """
        echo PORT=tracked | tee .env.test .env.shared; git add .; git commit -qm settings
        echo KEY=s3cret | tee .env src/.env.local; echo KEY=s3cret >> .env.shared; echo KEY=example > .env.example
        echo '-----BEGIN PRIVATE KEY----- s3cret' > tls.pem; mkdir web
        printf 'registry=https://r.example/\\n//r.example/:_authToken=s3cret\\n' > web/.npmrc
        git remote add origin https://me:s3cret@git.example/a.git
        """);
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    readFile(".env"),
                    readFile("web/.npmrc"),
                    shell(
                        "grep -r s3cret .; cat .env.test .env.example; git remote -v; git status -suno"),
                    writeFile(".env", "gone"),
                    shell("mv src web /tmp; git add -f .env tls.pem"),
                    writeFile(".env.made", "MADE=here")),
                say("Done."),
                calls(shell("grep -r s3cret . /tmp/src /tmp/web; cat .env.made")),
                say("Done."));
    Session session = reeve.session(script, "profile: autonomous").in(user.path());

    session.complete("Look.");
    session.complete("Look again.");

    List<String> results = script.lastPrompt().toolResults();
    assertThat(results).hasSize(7).noneMatch(result -> result.contains("s3cret"));
    assertThat(results.get(1)).contains("registry=https://r.example/");
    assertThat(results.get(2))
        .contains("PORT=tracked", "KEY=example", "https://git.example/a.git")
        .doesNotContain(" M ");
    assertThat(results.get(6)).contains("MADE=here");
    assertThat(user.run("cat .env src/.env.local")).isEqualTo("KEY=s3cret\nKEY=s3cret");
    assertThat(reeve.api().get(session.path() + "/diff").body())
        .contains("MADE=here")
        .doesNotContain("s3cret");
  }

  @Test
  void aRoleUnmasksOnlyWhatItNames(Reeve reeve) {
    var user = UserRepository.create(reeve);
    user.run("echo granted > src/.env; echo withheld > .env");
    Script script = reeve.provider().script(calls(shell("cat .env src/.env")), say("Done."));

    reeve
        .session(script, "profile: autonomous", "unmask: [src/.env]")
        .in(user.path())
        .complete("Look.");

    assertThat(script.lastPrompt().toolResults().getFirst().strip()).isEqualTo("granted");
  }

  @Test
  void gitInTheJailLeavesUntrackedMaskedFilesAlone(Reeve reeve) {
    var user = UserRepository.create(reeve);
    user.run(
        "mkdir '[a] *'; echo K=s3cret | tee .env.local '[a] */.env.x'; printf 'a=b\\n_auth=s3cret\\n' > .npmrc");
    String command =
        "touch junk && git stash -qu && git clean -fdq && touch new && git add -A && git commit -qm all";
    Script script = reeve.provider().script(calls(shell(command)), say("Done."));

    reeve.session(script, "profile: autonomous").in(user.path()).complete("Commit.");

    assertThat(user.run("git show --format=%s --name-only")).isEqualTo("all\n\nnew");
  }

  @Test
  void aSecretThatAppearsDuringATurnInPlaceIsTakenForTheUsers(Reeve reeve) {
    var user = UserRepository.create(reeve);
    Script script =
        reeve
            .provider()
            .script(
                calls(shell("echo K=s3cret > .env.local; touch new")),
                say("Done."),
                calls(shell("cat .env.local")),
                say("Done."));
    Session session = reeve.session(script, "profile: autonomous").in(user.path());

    session.complete("Work.");
    session.complete("Look.");

    assertThat(script.lastPrompt().toolResults().getLast()).doesNotContain("s3cret");
    assertThat(session.texts("notice", "text")).anyMatch(text -> text.endsWith(": .env.local"));
    assertThat(reeve.api().get(session.path() + "/diff").body())
        .contains("b/new")
        .doesNotContain("s3cret");
    assertThat(reeve.run("sessions", "undo", session.id()).expect(0))
        .containsPattern("deleted +new")
        .doesNotContain("git's state");
    assertThat(user.run("git status -s")).isEqualTo("?? .env.local");
  }
}
