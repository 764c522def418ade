package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("work")
@ExtendWith(SharedReeve.class)
class UndoTest {
  private static final String EVERYTHING =
      """
      find . -printf '%p %y %m %l\\n' | sort; find . -type f -print0 | sort -z | xargs -0 sha256sum
      """;

  @Test
  void afterResetCleanAndRmUndoRestoresTheUsersUncommittedWorkExactly(Reeve reeve) {
    var user = UserRepository.create(reeve);
    user.run(
        """
        echo stashed > b.txt; git stash -q; echo staged > b.txt; git add b.txt; echo unstaged >> b.txt
        echo notes > 'my notes'; echo ignored > run.log; echo KEY=1 > .env; mkdir -m 700 empty
        ln -s src/a.txt link; chmod +x src/a.txt
        """);
    String before = user.run(EVERYTHING);
    Script script =
        reeve
            .provider()
            .script(
                calls(shell("git reset --hard; git clean -fdx; rm -rf ./* .gitignore .git")),
                say("Gone."),
                say("I see."));
    Session session = reeve.session(script, "profile: autonomous").in(user.path());
    session.complete("Clean up.");
    assertThat(user.run("ls -A . .git")).doesNotContain("b.txt", "notes", "objects", "index");

    assertThat(reeve.run("sessions", "undo", session.id()).expect(0))
        .contains("back to before turn 1", "my notes", "git's state");

    assertThat(user.run(EVERYTHING)).isEqualTo(before);
    assertThat(user.run("git fsck; git show :b.txt stash:b.txt")).isEqualTo("staged\nstashed");
    session.complete("And now?");
    assertThat(script.lastPrompt().userTexts()).anyMatch(text -> text.contains("has undone"));
  }

  @Test
  void theDiffIsAPatchForGitAndIsSafeOnATerminal(Reeve reeve) {
    var user = UserRepository.create(reeve);
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    shell("printf 'x\\033]0;t\\007\\n' >> b.txt; printf '\\0' > bin; touch a.log")),
                say("Done."));
    Session session = reeve.session(script, "profile: autonomous").in(user.path());
    session.complete("Edit.");

    assertThat(reeve.run("sessions", "diff", session.id(), "--stat", "--turn", "1").expect(0))
        .containsPattern("modified +\\+1 -0 +b.txt")
        .containsPattern("added +binary +bin")
        .doesNotContain("a.log");
    String onTerminal = "exec socat -u EXEC:\"$0 $*\",pty,raw STDOUT";
    assertThat(
            reeve
                .startUnder(
                    List.of(
                        "/bin/bash", "-c", "PATH=$PATH:$REEVE_TOOLS/bin; NO_COLOR=1 " + onTerminal),
                    "sessions",
                    "diff",
                    session.id())
                .finish()
                .out())
        .contains("+x<U+001B>]0;t<U+0007>", "Binary files")
        .doesNotContain("\u001b");
    Path patch =
        reeve
            .machine()
            .write(
                reeve.machine().newDirectory().resolve("patch"),
                reeve.run("sessions", "diff", session.id()).expect(0));
    assertThat(
            user.run(
                "git apply --check --reverse --exclude=bin "
                    + patch
                    + "; git stash -qu; git apply "
                    + patch
                    + "; git status -s"))
        .isEqualTo("M b.txt\n?? bin");
  }

  @Test
  void undoWaitsForEverySessionInTheWorkspaceAndKeepsWhatTheUserDidMeanwhile(Reeve reeve) {
    var user = UserRepository.create(reeve);
    Script script =
        reeve.provider().script(calls(writeFile("made", "x")), calls(shell("touch asked")));
    Session parked =
        reeve
            .session(script, "profile: autonomous", "rules: [{ tool: shell, effect: ask }]")
            .in(user.path());
    Session other =
        reeve
            .session(reeve.provider().script(calls(writeFile("other", "x")), say("Done.")))
            .in(user.path());
    parked.park("Write.");
    other.complete("Write.");

    assertThat(
            reeve.api().post(other.path() + "/undo", Map.of()).expectProblem(409, "workspace_busy"))
        .contains("reeve sessions stop " + parked.id());

    user.run("echo mine > b.txt");
    parked.stop();
    reeve.api().post(parked.path() + "/undo", Map.of("turn", 2)).expectProblem(400, "unknown_turn");
    reeve.api().post(parked.path() + "/undo", "").expect(200);
    assertThat(user.run("git status -s")).isEqualTo("M b.txt\n?? other");

    reeve.api().post(parked.path() + "/undo", Map.of("revert", true)).expect(200);
    assertThat(user.path().resolve("made")).hasContent("x");
  }
}
