package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Provider;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Commands on a home where nothing runs yet. */
@Tag("core")
class FirstRunTest {
  @AutoClose private final Reeve reeve = new Reeve();

  @Test
  void runStartsTheServerOnWhicheverKeyIsSetAndDownEndsEveryProcess() {
    reeve.machine().environment().put("ANTHROPIC_API_KEY", Reeve.KEY);
    Script script =
        reeve
            .provider()
            .named(
                Provider.ANY_OTHER,
                prompt -> prompt.step() == 0 ? calls(shell("touch made")) : say("Made."));
    reeve
        .machine()
        .write(
            reeve.home().resolve("reeve.yaml"),
            "providers: { anthropic: { base-url: '" + reeve.provider().url() + "' } }");
    Path project = reeve.machine().newDirectory();
    assertThat(reeve.run("status").expect(1)).contains("not running");

    Json outcome = reeve.run("run", "--json", "--dir", project.toString(), "Make it.").json();

    assertThat(outcome.text("text")).isEqualTo("Made.");
    assertThat(outcome.text("changedFiles/0/path")).isEqualTo("made");
    assertThat(outcome.number("usage/microUsd")).isPositive();
    assertThat(script.lastPrompt().key()).isEqualTo(Reeve.KEY);
    ProcessHandle server =
        ProcessHandle.of(reeve.run("status", "--json").json().number("pid")).orElseThrow();
    List<ProcessHandle> processes = Stream.concat(Stream.of(server), server.descendants()).toList();
    assertThat(processes).map(Proc::name).contains("postgres", "redis-server", "temporal");

    reeve.run("down").expect(0);

    assertThat(processes).noneMatch(Proc::isRunning);
    assertThat(reeve.run("down").expect(0)).contains("not running");
  }

  /** In a user namespace, this user has an id other than 0 and no capability. */
  @Test
  void theDemoSurvivesItsCrashAsAnOrdinaryUserAndLeavesNothing() {
    List<String> asUser = List.of("unshare", "--map-user=1234", "--map-group=1234");
    // A deployment's settings are not the demo's, which would refuse to start on these.
    reeve.machine().environment().put("REEVE_POSTGRES_URL", "not for the demo");
    reeve.machine().environment().put("REEVE_TEMPORAL_ADDRESS", "not for the demo");

    Command demo = reeve.startUnder(asUser, "demo", "--yes");
    Path home = Path.of(demo.awaitOutput("REEVE_HOME=(\\S+)\\s"));

    assertThat(demo.finish().expect(0))
        .containsSubsequence(
            "scripted", "SIGKILL", "restarted", "Files changed", "The release script ran 1 time.");
    assertThat(home.getParent()).doesNotExist();
    until("nothing runs in " + home, () -> Proc.workingIn(home).isEmpty());
  }

  @Test
  void initOverwritesNothingAndDoctorFindsABadRole() throws IOException {
    String config = Files.readString(reeve.home().resolve("reeve.yaml"));
    reeve.run("init").expect(0);
    assertThat(reeve.home().resolve("reeve.yaml")).hasContent(config);
    assertThat(reeve.home().resolve("brain/.git")).isDirectory();
    assertThat(reeve.run("doctor").expect(0))
        .containsPattern("ok +jail")
        .containsPattern("ok +mcp tracker +2 tools")
        .containsPattern("warn +role default .*ANTHROPIC_API_KEY");

    String role = reeve.role("chat", reeve.provider().script(), "profil: manual");

    assertThat(reeve.run("doctor").expect(1))
        .containsPattern("fail +role " + role + " .*\\.md:4: .*profil");
  }

  @Test
  void aMisspeltKeyInTheConfigurationStopsTheStartAndNamesItsLine() {
    reeve.configure("policy:\n  uncertainity: ask");

    Command.Exit exit =
        reeve.run("run", "--dir", reeve.machine().newDirectory().toString(), "Try.");

    exit.expect(1);
    assertThat(exit.err())
        .contains("reeve.yaml:2", "uncertainity", "uncertainty")
        .doesNotContain("\tat ");
    reeve.run("status").expect(1);
  }
}
