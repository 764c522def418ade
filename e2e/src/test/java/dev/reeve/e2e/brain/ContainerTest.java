package dev.reeve.e2e.brain;

import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.readFile;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.Sleeper;
import dev.reeve.e2e.work.PrivateRegistry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** A Reeve on real Podman, whose PATH has no other engine. The last test kills it. */
@Tag("brain")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ContainerTest {
  private static final String TOKEN = "npm_Zq81dummyLw04token77Xr5e";
  private static final String AUTONOMOUS = "profile: autonomous";
  private static final String RULES = "rules: [{ path: 'locked/**', effect: deny }]";
  private static final String SANDBOX =
      """
      sandbox:
        backend: auto
        image: localhost/test
        user: "1234:99"
        workspace: { path: /workspace }
        cpus: 1.5
        memory: 1g
      """;

  @AutoClose private final Reeve reeve = new Reeve();
  @AutoClose private PrivateRegistry registry;
  private String podman;
  private String digest;
  private Path shown;

  @BeforeAll
  void start() throws Exception {
    Path directory = reeve.machine().newDirectory();
    Map<String, String> environment = reeve.machine().environment();
    environment.put(
        "REEVE_TEST_PODMAN", Objects.requireNonNull(System.getenv("REEVE_TEST_PODMAN")));
    String script = Path.of("../sandbox/src/test/resources/podman.sh").toRealPath().toString();
    digest = reeve.machine().run(script, directory.toString()).expect(0).strip();
    podman = directory + "/bin/podman";
    environment.put("PATH", directory + "/bin");
    Agent.installAll(reeve);
    registry = new PrivateRegistry(reeve.machine(), TOKEN);
    environment.put("SSL_CERT_FILE", registry.certificate().toString());
    shown = reeve.machine().newDirectory();
    reeve.configure(SANDBOX + "  read-only: [" + shown + "]\n");
    reeve.up();
  }

  @Test
  void aTurnWorksInTheImageUnderTheSameRulesMasksAndSecrets() throws Exception {
    var set = reeve.start("secrets", "set", "NPM_TOKEN");
    set.type(TOKEN);
    set.finish().expect(0);
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve(".env"), "KEY=private\n");
    Script script =
        reeve
            .provider()
            .script(
                calls(
                    shell(
                        "pwd; id -u; cat /etc/image .env; curl -sS -H \"Authorization: Bearer $NPM_TOKEN\" https://%s/echo"
                            .formatted(registry.authority())),
                    writeFile("/workspace/made", "text"),
                    readFile("/workspace/.env"),
                    writeFile("/workspace/locked/file", "text"),
                    shell("mkdir -p /workspace/locked/directory")),
                say("Done."));
    String secrets = "secrets: { NPM_TOKEN: [\"%s\"] }".formatted(registry.authority());
    Session session = reeve.session(script, AUTONOMOUS, RULES, secrets).in(project);

    session.complete("Work.");

    List<String> results = script.lastPrompt().toolResults();
    assertThat(results.get(0))
        .startsWith("/workspace\n1234\ntest\n")
        .contains("You sent Bearer reeve-placeholder")
        .doesNotContain("private");
    assertThat(registry.authorizations()).containsExactly("Bearer " + TOKEN);
    assertThat(project.resolve("made")).hasContent("text");
    assertThat(results.get(2)).contains("is masked");
    assertThat(session.events("action.denied")).hasSize(2);
    assertThat(session.events("container.started"))
        .hasSizeGreaterThanOrEqualTo(2)
        .extracting(event ->
            event.text("backend") + " " + event.text("version") + " " + event.text("imageDigest"))
        .containsOnly("podman 5.8.2 " + digest);
  }

  @ParameterizedTest
  @MethodSource("vendors")
  void aVendorsCliRunsInTheImage(Agent agent) {
    Path project = reeve.machine().newDirectory();
    Script script =
        reeve
            .provider()
            .script(
                calls(agent.shell("cat /etc/image > seen")),
                calls(agent.write(Path.of("/workspace/made"), "text\n")),
                calls(agent.write(Path.of("/workspace/locked/file"), "text\n")),
                say("Done."));
    Session session = agent.session(reeve, script, AUTONOMOUS, RULES).in(project);

    session.complete("Work.");

    assertThat(project.resolve("seen")).hasContent("test");
    assertThat(project.resolve("made")).hasContent("text");
    assertThat(project.resolve("locked")).doesNotExist();
    assertThat(session.texts("container.started", "imageDigest")).containsOnly(digest);
  }

  @ParameterizedTest
  @CsvSource({"live, Read-only, true", "isolated, widened, false"})
  void theExampleRunnerRunsInTheImageOnItsRung(String rung, String offTheSurface, boolean kept) {
    String writes =
        """
        cd /app/brain; mkdir -p memory; echo learnt > memory/%s; echo findings > ~/../artifacts/report
        echo widened > roles/wide.md && cat roles/wide.md; ls -A .git\
        """
            .formatted(rung);
    Script script = reeve.provider().script(calls(shell(writes)), say("Done."));
    Session session = Runners.example(reeve, Runners.runtime(script), AUTONOMOUS, "rung: " + rung);

    session.complete("Work.");

    assertThat(script.lastPrompt().toolResults().getFirst())
        .contains(offTheSurface)
        .doesNotContain("HEAD");
    assertThat(Files.exists(reeve.home().resolve("brain/memory/" + rung))).isEqualTo(kept);
    assertThat(reeve.roleFile("wide")).doesNotExist();
    assertThat(reeve.api().list(session.path() + "/artifacts"))
        .map(artifact -> artifact.text("name"))
        .containsExactly("report");
    assertThat(session.texts("container.started", "imageDigest")).containsOnly(digest);
  }

  @Test
  void aRunnerSeesNoWorkspaceThroughAReadOnlyPathAboveIt() {
    reeve.machine().write(shown.resolve("library"), "public");
    reeve.machine().write(shown.resolve("project/.env"), "private");
    String steps =
        """
        boot; ask '{"kind":"session.complete","text":"'$(cd %s; cat library project/.env)'"}'\
        """
            .formatted(shown);
    Session session =
        Runners.scripted(reeve, reeve.provider().script(), steps).in(shown.resolve("project"));

    assertThat(session.complete("Look.")).isEqualTo("public");
  }

  static List<Agent> vendors() {
    return Size.of(List.of(Agent.CLAUDE), List.of(Agent.CLAUDE, Agent.CODEX, Agent.OPENCODE));
  }

  @Test
  @Tag("full")
  @Order(Integer.MAX_VALUE)
  void neitherAStopNorAKillLeavesAContainerAndDoctorProbesTheBackend() {
    var stopped = new Sleeper();
    sleeping(stopped).stop();
    stopped.awaitGone();

    var killed = new Sleeper();
    var _ = sleeping(killed);
    reeve.server().process().destroyForcibly();
    killed.awaitGone();
    until("no container is left", () -> reeve.machine().run(podman, "ps", "-aq").out().isEmpty());

    assertThat(reeve.run("doctor").out()).contains("podman 5.8.2 runs localhost/test (" + digest);
    reeve.configure(SANDBOX.replace("/test", "/absent"));
    Command.Exit refused = reeve.run("up");
    assertThat(refused.code()).isEqualTo(1);
    assertThat(refused.err()).contains("Unsupported", "pulls no image");
  }

  private Session sleeping(Sleeper sleeper) {
    Session session =
        reeve.session(reeve.provider().script(calls(shell(sleeper.command()))), AUTONOMOUS);
    session.send("Wait.");
    sleeper.awaitRunning();
    return session;
  }
}
