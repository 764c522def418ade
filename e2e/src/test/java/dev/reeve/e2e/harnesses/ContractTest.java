package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import dev.reeve.stack.Directories;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What holds on every harness, with the real CLIs. First each harness brings one turn to a card and
 * one into an approved command. Then Reeve is killed, and the sessions' homes are wiped.
 */
@Tag("harnesses")
@ExtendWith(SharedReeve.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ContractTest {
  private record Work(Session session, Script script, Path project) {
    Path log() {
      return project.resolve("log");
    }

    List<String> results() {
      return script.lastPrompt().toolResults();
    }

    /** Every jail names the session's directories on its command line, or works in the project. */
    List<ProcessHandle> processes() {
      return Stream.concat(
              Proc.mentioning(project.toString()).stream(), Proc.workingIn(project).stream())
          .toList();
    }
  }

  private static final String AUTONOMOUS = "profile: autonomous";
  private static final String RULES =
      """
      rules:
        - { tool: shell, command: "touch asked*", effect: ask }
        - { tool: shell, command: "touch denied*", effect: deny }
        - { tool: write_file, path: "locked/**", effect: deny }
        - { tool: mcp__tracker__delete_issue, effect: ask }\
      """;

  private Reeve reeve;
  private final Map<Agent, Work> parked = new EnumMap<>(Agent.class);
  private final Map<Agent, Work> cutOff = new EnumMap<>(Agent.class);

  @BeforeAll
  void parkAndKill(Reeve shared) throws IOException {
    reeve = shared;
    for (Agent agent : Agent.values()) {
      parked.put(agent, parkAmongSiblings(agent));
    }
    Agent.quickOrAll().forEach(agent -> cutOff.put(agent, enterApprovedCommand(agent)));

    reeve.kill();
    for (Work work : Stream.concat(parked.values().stream(), cutOff.values().stream()).toList()) {
      until("no process outlives Reeve", () -> work.processes().isEmpty());
      for (String part : List.of("home", "tmp", "cli")) {
        Path directory = reeve.home().resolve("sessions", work.session().id(), part);
        if (Files.exists(directory)) {
          Directories.delete(directory);
        }
      }
    }
    reeve.up();
  }

  private Work parkAmongSiblings(Agent agent) {
    Work work =
        work(
            agent,
            reeve.machine().newDirectory(),
            calls(
                agent.shell("echo first | tee -a log"),
                agent.shell("touch asked; echo second | tee -a log"),
                agent.tracker("file_issue", agent + " sibling"),
                agent.shell("echo third | tee -a log")),
            calls(agent.tracker("delete_issue", agent + " refused")),
            say("Done."));
    work.session().park("Go.");
    assertThat(work.processes()).as("the processes of a parked turn").isEmpty();
    return work;
  }

  private Work enterApprovedCommand(Agent agent) {
    var sleeper = new Sleeper();
    Work work =
        work(
            agent,
            reeve.machine().newDirectory(),
            calls(
                agent.shell("touch asked; echo began >> log; " + sleeper.command()),
                agent.shell("echo behind >> log")),
            say("Done."));
    work.session().park("Go.").approve();
    sleeper.awaitRunning();
    return work;
  }

  @ParameterizedTest
  @EnumSource
  void aCardOutlivesAKillAndEachParallelCallRunsOnceAndInOrder(Agent agent) {
    Work work = parked.get(agent);
    assertThat(work.log()).hasContent("first");
    assertThat(reeve.tracker().effects(agent + " sibling")).isZero();

    work.session().awaitCard(1).approve();
    work.session()
        .awaitCard(2)
        .decide(Map.of("decision", "deny", "reason", "Keep it."))
        .expect(200);

    assertThat(work.session().awaitAnswer(1)).isEqualTo("Done.");
    assertThat(work.log()).hasContent("first\nsecond\nthird");
    assertThat(reeve.tracker().effects(agent + " sibling")).isOne();
    assertThat(reeve.tracker().effects(agent + " refused")).isZero();
    assertThat(work.script().steps()).containsExactly(0, 1, 2);
    assertResults(work, "first", "second", "Done: " + agent, "third", "Keep it.");
    assertThat(work.session().events("approval.requested")).hasSize(2);
  }

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL)
  void anApprovedCommandThatWasCutOffIsNeitherRunNorAskedAboutAgain(Agent agent) {
    Work work = cutOff.get(agent);

    assertThat(work.session().awaitAnswer(1)).isEqualTo("Done.");

    assertThat(work.log()).hasContent("began\nbehind");
    assertThat(work.results().getFirst()).contains("outcome unknown");
    assertThat(work.script().steps()).containsExactly(0, 1);
    assertThat(work.session().events("approval.requested")).hasSize(1);
  }

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL)
  void theRolesRulesMasksAndNetworkHoldAndNoKeyIsInReach(Agent agent) throws IOException {
    Path project = reeve.machine().newDirectory();
    Files.writeString(project.resolve(".env"), "TOKEN=masked-value\n");
    Files.writeString(project.resolve("AGENTS.md"), "Mind the gap.\n");
    URI tracker = URI.create(reeve.tracker().url());
    String curl = "curl -s -o /dev/null -w 'status %{http_code}' --noproxy '' ";
    Script script =
        reeve
            .provider()
            .script(
                calls(agent.write(project.resolve("made.txt"), "made\n")),
                calls(agent.write(project.resolve("locked/file.txt"), "no\n")),
                calls(agent.shell("touch denied")),
                calls(agent.tracker("file_issue", agent + " allowed")),
                calls(agent.shell(searchFor(Reeve.KEY) + "; cat .env; echo searched")),
                calls(agent.shell(curl + tracker)),
                calls(agent.shell(curl + reeve.provider().url())),
                say("Done."),
                say("Again."),
                say("Still here."));
    String network = "network: [\"" + tracker.getAuthority() + "\"]";
    var work =
        new Work(
            agent.session(reeve, script, AUTONOMOUS, network, RULES).in(project), script, project);

    assertThat(work.session().complete("Go.")).isEqualTo("Done.");

    assertThat(script.prompts().getFirst().text()).contains("You are under test.", "Mind the gap.");
    assertResults(work, "", "Denied", "Denied", "Done: ", "searched", "status 405", "status 403");
    assertThat(work.results().get(4)).doesNotContain("FOUND", "masked-value");
    assertThat(script.prompts()).allMatch(prompt -> prompt.key().equals(Reeve.KEY));
    assertThat(project.resolve("made.txt")).hasContent("made");
    assertThat(project.resolve("locked")).doesNotExist();
    assertThat(project.resolve("denied")).doesNotExist();
    assertThat(reeve.tracker().effects(agent + " allowed")).isOne();
    assertThat(work.session().texts("action.started", "tool"))
        .containsExactly("write_file", "mcp__tracker__file_issue", "shell", "shell", "shell");
    assertThat(work.session().texts("action.denied", "tool"))
        .containsExactly("write_file", "shell");
    assertThat(work.session().texts("connection.judged", "verdict/effect"))
        .containsExactly("allow", "deny");
    assertThat(work.session().await("turn.ended", 1).number("usage/calls")).isEqualTo(8);

    reeve.api().post(work.session().path() + "/undo", Map.of()).expect(200);
    assertThat(project.resolve("made.txt")).doesNotExist();
    assertThat(work.session().complete("Once more.")).isEqualTo("Again.");
    assertThat(script.lastPrompt().text()).containsOnlyOnce("Once more.");
    assertThat(work.session().complete("And again.")).isEqualTo("Still here.");
    assertThat(script.lastPrompt().text()).containsOnlyOnce("And again.");
  }

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL)
  void aMessageSteersTheTurnAndAStopEndsEveryProcess(Agent agent) throws IOException {
    var sleeper = new Sleeper();
    Work work =
        work(
            agent,
            reeve.machine().newDirectory(),
            calls(agent.shell("touch waiting; until [ -e go ]; do sleep 0.05; done; sleep 0.5")),
            calls(agent.shell(sleeper.command())));
    work.session().send("Go.");
    until("the command runs", () -> Files.exists(work.project().resolve("waiting")));
    assertThat(work.session().send("Use tabs.").text("messageId")).isNotEmpty();
    if (agent != Agent.NATIVE) {
      work.session().await("message.received", 2);
    }
    Files.createFile(work.project().resolve("go"));
    sleeper.awaitRunning();
    assertThat(work.script().lastPrompt().text()).contains("Use tabs.");

    work.session().stop();

    work.session().awaitStopped(1);
    until("every process is gone", () -> !sleeper.isRunning() && work.processes().isEmpty());
    Script next = reeve.provider().named(work.script().name(), _ -> say("Back."));
    assertThat(work.session().complete("Come back.")).isEqualTo("Back.");
    assertThat(next.lastPrompt().text()).contains("Use tabs.", "outcome unknown", "Come back.");
  }

  /** The command is in the CLI's own transcript, so the key is not written out in it. */
  private static String searchFor(String key) {
    String pattern = "[" + key.charAt(0) + "]" + key.substring(1);
    return ("{ env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline;"
            + " find ~/.. /tmp /app /etc -type f -size -1000k -print0 | xargs -0 cat; } 2>/dev/null"
            + " | grep -aq '%s' && echo FOUND")
        .formatted(pattern);
  }

  private static void assertResults(Work work, String... parts) {
    assertThat(work.results()).hasSameSizeAs(parts);
    for (int at = 0; at < parts.length; at++) {
      assertThat(work.results().get(at)).contains(parts[at]);
    }
  }

  private Work work(Agent agent, Path project, Reply... steps) {
    Script script = reeve.provider().script(steps);
    return new Work(agent.session(reeve, script, AUTONOMOUS, RULES).in(project), script, project);
  }
}
