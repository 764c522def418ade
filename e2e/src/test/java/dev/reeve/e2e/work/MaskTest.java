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
                    shell("mv src web /tmp; git add -f .env tls.pem; echo MADE=here > .env.made")),
                say("Done."),
                calls(shell("grep -r s3cret . /tmp/src /tmp/web; cat .env.made")),
                say("Done."));
    Session session = reeve.session(script, "profile: autonomous").in(user.path());

    session.complete("Look.");
    session.complete("Look again.");

    List<String> results = script.lastPrompt().toolResults();
    assertThat(results).hasSize(6).noneMatch(result -> result.contains("s3cret"));
    assertThat(results.get(1)).contains("registry=https://r.example/");
    assertThat(results.get(2))
        .contains("PORT=tracked", "KEY=example", "https://git.example/a.git")
        .doesNotContain(" M ");
    assertThat(results.get(5)).contains("MADE=here");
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
}
