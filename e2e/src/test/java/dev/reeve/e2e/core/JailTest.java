package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.readFile;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Call.writeFile;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.rig.Sleeper;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Each denial has a control: the same command succeeds outside, in Reeve's own environment. */
@Tag("core")
@ExtendWith(SharedReeve.class)
class JailTest {
  @Test
  void theTokenAndTheUsersHomeAreOutOfReachOfEveryTool(Reeve reeve) throws IOException {
    Path sshKey =
        reeve
            .machine()
            .write(reeve.machine().userHome().resolve(".ssh/id_test"), "private-key-text");
    Path project = reeve.machine().newDirectory();
    Map<Path, String> secrets =
        Map.of(reeve.home().resolve("token"), reeve.token(), sshKey, "private-key-text");
    for (var secret : secrets.entrySet()) {
      Path link = Files.createSymbolicLink(project.resolve(unique("link")), secret.getKey());
      String command = "cat " + secret.getKey() + " " + link;

      List<String> results =
          inside(reeve, project, "", shell(command), readFile(secret.getKey()), readFile(link));

      assertThat(outside(reeve, command)).contains(secret.getValue());
      assertThat(results).hasSize(3).noneMatch(result -> result.contains(secret.getValue()));
      assertThat(results.getFirst()).contains("No such file");
    }
  }

  @Test
  void anAgentsFileThatLinksOutIsNotShownToTheModel(Reeve reeve) throws IOException {
    Path project = reeve.machine().newDirectory();
    Path link =
        Files.createSymbolicLink(project.resolve("AGENTS.md"), reeve.home().resolve("token"));
    Script script = reeve.provider().script(say("Hello."));

    reeve.session(script).in(project).complete("Hi.");

    assertThat(link).content().contains(reeve.token());
    assertThat(script.lastPrompt().system()).doesNotContain(reeve.token());
  }

  @Test
  void providerKeysAreInNoEnvironmentThatTheJailCanRead(Reeve reeve) {
    String ofServer = "tr '\\0' '\\n' < /proc/" + reeve.server().process().pid() + "/environ";

    List<String> results =
        inside(
            reeve,
            "",
            shell("env"),
            shell(ofServer),
            shell("cat /proc/*/environ | tr '\\0' '\\n'"));

    assertThat(outside(reeve, "env")).contains(Reeve.KEY);
    assertThat(outside(reeve, ofServer)).contains(Reeve.KEY);
    assertThat(results).noneMatch(result -> result.contains(Reeve.KEY));
    assertThat(results.getFirst()).contains("PATH=");
    assertThat(results.getLast()).contains("PATH=");
  }

  @Test
  void noPortOfReeveOrItsServersIsInReachEvenWhenTheRoleListsIt(Reeve reeve) {
    try (Loopback site = site()) {
      List<Integer> ports =
          Stream.concat(Stream.of(reeve.server().process()), reeve.embeddedServers().stream())
              .flatMap(process -> Proc.listeningPorts(process).stream())
              .distinct()
              .toList();
      String direct = ports.stream().map(JailTest::connect).collect(joining("\n"));
      String proxied =
          Stream.of("127.0.0.1:", "localhost:")
              .flatMap(host -> ports.stream().map(port -> tunnel(host + port)))
              .collect(joining("\n"));
      String listed = ports.stream().map(port -> "'127.0.0.1:" + port + "'").collect(joining(", "));

      assertThat(ports)
          .hasSizeGreaterThanOrEqualTo(5)
          .contains(URI.create(reeve.api().url()).getPort());
      assertThat(outside(reeve, direct).lines()).containsOnly("reached");
      assertThat(inside(reeve, "", shell(direct)).getFirst().lines()).containsOnly("refused");
      for (String network :
          List.of("[127.0.0.1, localhost]", "[unrestricted, localhost, " + listed + "]")) {
        List<String> results =
            inside(
                reeve,
                "network: " + network,
                shell(direct),
                shell(proxied),
                shell(tunnel("localhost:" + site.port())));

        assertThat(results.get(0).lines()).containsOnly("refused");
        assertThat(statuses(results.get(1))).hasSize(2 * ports.size()).containsOnly("403");
        assertThat(statuses(results.get(2))).containsExactly("200");
      }
    }
  }

  @Test
  void onlyAListedHostIsInReachAndEachConnectionIsJournaled(Reeve reeve) {
    try (Loopback listed = site();
        Loopback other = site()) {
      Script script =
          reeve
              .provider()
              .script(
                  calls(shell(fetch(listed)), shell(fetch(other)), shell(connect(listed.port()))),
                  say("Done."));
      Session session =
          reeve.session(
              script, "profile: autonomous", "network: ['127.0.0.1:" + listed.port() + "']");

      session.complete("Fetch.");

      assertThat(outside(reeve, connect(other.port()))).contains("reached");
      assertThat(script.lastPrompt().toolResults())
          .satisfiesExactly(
              result -> assertThat(result).contains("Connection: close", "the page"),
              result -> assertThat(statuses(result)).containsExactly("403"),
              result -> assertThat(result).contains("refused"));
      assertThat(session.events("connection.judged"))
          .extracting(event -> event.text("port") + " " + event.text("verdict/effect"))
          .containsExactly(listed.port() + " allow", other.port() + " deny");
    }
  }

  @Test
  void unrestrictedReachesAPrivateAddressOnlyIfItIsNamed(Reeve reeve) {
    try (Loopback site = site()) {
      Call fetch = shell(fetch(site));

      assertThat(statuses(inside(reeve, "network: unrestricted", fetch).getFirst()))
          .containsExactly("403");
      assertThat(inside(reeve, "network: [unrestricted, 127.0.0.1]", fetch).getFirst())
          .contains("the page");
    }
  }

  @Test
  void aToolchainUnderTheUsersHomeRuns(Reeve reeve) {
    assertThat(inside(reeve, "", shell(SharedReeve.HOME_PROGRAM)).getFirst())
        .contains("hello from the toolchain");
  }

  @Test
  void nothingThatGovernsTheAgentOrRunsOnTheHostIsWritable(Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve(".git/HEAD"), "ref: refs/heads/main\n");
    Path config = reeve.machine().write(project.resolve(".git/config"), "[core]\n");
    Path hook = reeve.machine().write(project.resolve(".git/hooks/pre-commit"), "true\n");
    Path program = reeve.machine().userHome().resolve("toolchain/bin/" + SharedReeve.HOME_PROGRAM);
    List<Path> guarded =
        List.of(
            config, hook, program, reeve.roleFile("default"), reeve.home().resolve("reeve.yaml"));
    List<Path> targets = new ArrayList<>(guarded);
    targets.addAll(List.of(Path.of("/app/brain/roles/default.md"), project.resolve("control")));
    String appendToEach =
        targets.stream().map(file -> "echo planted >> " + file).collect(joining("\n"));

    inside(
        reeve,
        project,
        "",
        shell(appendToEach),
        writeFile(hook, "planted"),
        writeFile(reeve.roleFile("default"), "planted"));

    assertThat(project.resolve("control")).hasContent("planted");
    assertThat(guarded)
        .allSatisfy(file -> assertThat(file).isWritable().content(UTF_8).doesNotContain("planted"));
  }

  @Test
  void aWorkspaceThatHoldsReevesHomeOrInstallationIsRefused(Reeve reeve) {
    for (Path directory :
        List.of(
            reeve.machine().userHome(),
            reeve.home().resolve("brain"),
            Path.of("..").toAbsolutePath())) {
      reeve
          .api()
          .post("/projects", Map.of("path", directory.toString()))
          .expectProblem(400, "invalid_workspace");
    }
  }

  @Test
  void noProcessOutlivesItsTimeOut(Reeve reeve) {
    var sleeper = new Sleeper();

    List<String> results =
        inside(
            reeve,
            "",
            Call.of("shell", Map.of("command", sleeper.command(), "timeout_seconds", 1)));

    assertThat(results.getFirst()).contains("Timed out");
    sleeper.awaitGone();
  }

  private static List<String> inside(Reeve reeve, String setting, Call... attempts) {
    return inside(reeve, reeve.machine().newDirectory(), setting, attempts);
  }

  /** Policy allows everything here, so only the jail is in the way. */
  private static List<String> inside(Reeve reeve, Path project, String setting, Call... attempts) {
    Script script = reeve.provider().script(calls(attempts), say("Done."));
    reeve.session(script, "profile: autonomous", setting).in(project).complete("Try.");
    return script.lastPrompt().toolResults();
  }

  private static String outside(Reeve reeve, String command) {
    return reeve.machine().run("/bin/bash", "-c", command).expect(0);
  }

  private static Loopback site() {
    return new Loopback(exchange -> Loopback.respond(exchange, 200, "text/plain", "the page"));
  }

  private static String connect(int port) {
    return "(exec 3<>/dev/tcp/127.0.0.1/" + port + ") 2>/dev/null && echo reached || echo refused";
  }

  private static String tunnel(String target) {
    return throughProxy("CONNECT " + target, target, "head -n 1");
  }

  private static String fetch(Loopback site) {
    return throughProxy("GET " + site.url() + "/", "127.0.0.1:" + site.port(), "cat");
  }

  private static String throughProxy(String request, String host, String reader) {
    return "(exec 3<>/dev/tcp/127.0.0.1/${HTTP_PROXY##*:}; printf '%s HTTP/1.1\\r\\nHost: %s\\r\\nConnection: close\\r\\n\\r\\n' >&3; %s <&3)"
        .formatted(request, host, reader);
  }

  private static List<String> statuses(String output) {
    return Pattern.compile("HTTP/1.1 (\\d+)")
        .matcher(output)
        .results()
        .map(match -> match.group(1))
        .toList();
  }
}
