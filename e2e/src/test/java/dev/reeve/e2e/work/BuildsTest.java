package dev.reeve.e2e.work;

import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Loopback;
import dev.reeve.e2e.outside.MavenRegistry;
import dev.reeve.e2e.outside.NpmRegistry;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Machine;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Real package managers in the jail, on registries that the user's own settings name. */
@Tag("work")
@ExtendWith(SharedReeve.class)
class BuildsTest {
  @AfterEach
  void forgetTheUsersSettings(Reeve reeve) throws IOException {
    Files.deleteIfExists(reeve.machine().userHome().resolve(".npmrc"));
    Files.deleteIfExists(reeve.machine().userHome().resolve(".m2/settings.xml"));
  }

  @Test
  void npmInstallsAfterOneCardAndTheNextSessionIsServedFromTheCache(Reeve reeve) {
    try (var general = new NpmRegistry().publish("two", "module.exports = 2");
        var scoped = new NpmRegistry().publish("@acme/three", "module.exports = 3")) {
      Machine machine = reeve.machine();
      machine.write(
          machine.userHome().resolve(".npmrc"),
          """
          registry=%s
          @acme:registry=http://me:hunter2@localhost:%d/
          //127.0.0.1:%d/:_authToken=hunter2
          """
              .formatted(general.url(), scoped.port(), general.port()));
      Path project = machine.newDirectory();
      machine.write(
          project.resolve("package.json"),
          "{\"dependencies\": {\"two\": \"1\", \"@acme/three\": \"1\"}}");
      String sum = " && node -p \"'sum ' + (require('two') + require('@acme/three'))\"";

      String first =
          afterOneCard(
              reeve,
              project,
              "cat $npm_config_userconfig; env; npm install" + sum,
              general.port(),
              scoped.port());
      String second = withoutCard(reeve, project, "npm ci" + sum);

      assertThat(first).contains("sum 5").doesNotContain("hunter2");
      assertThat(second).contains("sum 5");
      assertThat(List.of(general, scoped))
          .allSatisfy(registry -> assertThat(registry.downloads()).hasSize(1))
          .allSatisfy(registry -> assertThat(registry.logins()).isEmpty());
    }
  }

  @Test
  void mavenBuildsThroughTheUsersMirrorAndTheNextSessionIsServedFromTheCache(Reeve reeve) {
    try (var mirror = new MavenRegistry()) {
      Machine machine = reeve.machine();
      machine.write(machine.userHome().resolve(".m2/settings.xml"), mirror.settings());
      Path project = machine.newDirectory();
      machine.write(project.resolve("pom.xml"), MavenRegistry.pom("app"));
      machine.write(project.resolve("src/main/resources/greeting.txt"), "hello from the build");
      String build =
          "rm -rf target; MAVEN_OPTS=-XX:TieredStopAtLevel=1 mvn -B -q process-resources"
              + " && cat target/classes/greeting.txt";

      // Without its exception for loopback, Maven goes to the proxy as it would for any other host.
      String first =
          afterOneCard(
              reeve,
              project,
              "grep -v nonProxyHosts ~/.m2/settings.xml > /tmp/settings.xml; "
                  + build.replace("-q", "-q -s /tmp/settings.xml"),
              mirror.port());
      List<String> downloaded = mirror.downloads();
      String second = withoutCard(reeve, project, build + "; touch ~/.m2/settings.xml");

      assertThat(first).contains("hello from the build");
      assertThat(downloaded).anyMatch(path -> path.matches(".*maven-resources-plugin.*jar"));
      assertThat(second).contains("hello from the build", "Read-only file system");
      assertThat(mirror.downloads()).isEqualTo(downloaded);
    }
  }

  @Test
  void gitClonesThroughTheProxy(Reeve reeve) {
    Path origin = reeve.machine().newDirectory();
    withoutCard(
        reeve,
        origin,
        "git init -q work && cd work && echo cloned text > README && git add . && git commit -qm one"
            + " && git clone -q --bare . ../lib.git && git -C ../lib.git update-server-info");
    try (var server =
        new Loopback(exchange -> {
          Path file = origin.resolve(exchange.getRequestURI().getPath().substring(1));
          exchange.sendResponseHeaders(Files.isRegularFile(file) ? 200 : 404, 0);
          if (Files.isRegularFile(file)) {
            Files.copy(file, exchange.getResponseBody());
          }
        })) {
      Script script = running(reeve, "git clone -q " + server.url() + "/lib.git && cat lib/README");

      reeve
          .session(script, "profile: autonomous", "network: [\"127.0.0.1:" + server.port() + "\"]")
          .complete("Clone it.");

      assertThat(output(script)).contains("cloned text");
    }
  }

  @Test
  void doctorSaysWhatInAProjectCannotWorkInTheJail(Reeve reeve) throws IOException {
    Machine machine = reeve.machine();
    Path repository = machine.newDirectory();
    Files.createDirectory(repository.resolve(".git"));
    Path project = repository.resolve("web app");
    machine.write(
        project.resolve("package.json"),
        """
        {"dependencies": {"a": "git+ssh://git@forge.example/a.git", "b": "file:../b"},
         "devDependencies": {"testcontainers": "1", "puppeteer": "1"}}
        """);
    machine.write(project.resolve("yarn.lock"), "  resolved \"https://locked.example/a.tgz\"\n");
    machine.write(
        machine.userHome().resolve(".npmrc"),
        "registry=https://npm.example/\n//npm.example/:_authToken=hunter2\n");
    Files.createSymbolicLink(project.resolve("data"), machine.userHome().resolve(".npmrc"));

    String report = reeve.run("doctor", "--dir", project.toString()).toString();

    assertThat(report)
        .containsPattern("ok +registries +npm.example:443, locked.example:443")
        .containsPattern("warn +docker .*package.json")
        .containsPattern("warn +browser .*--no-sandbox")
        .containsPattern("warn +ssh .*package.json")
        .containsPattern("warn +credential .*npm.example:443")
        .containsPattern("warn +paths .*\\.\\./b \\(package.json\\), the link data")
        .containsPattern("warn +repository .*" + repository)
        .doesNotContain("hunter2");
  }

  private static String afterOneCard(Reeve reeve, Path project, String command, int... ports) {
    Script script = running(reeve, command);
    Session session = reeve.session(script, "profile: guarded").in(project);

    Card card = session.park("Build it.");
    List<String> offered = card.show().text("subject").lines().skip(1).toList();
    assertThat(offered).hasSize(ports.length);
    for (int port : ports) {
      assertThat(offered).contains("127.0.0.1:" + port);
    }
    card.approve();

    session.awaitAnswer(1);
    assertThat(session.events("approval.requested")).hasSize(1);
    return output(script);
  }

  private static String withoutCard(Reeve reeve, Path project, String command) {
    Script script = running(reeve, command);
    reeve.session(script, "profile: guarded").in(project).complete("Build it.");
    return output(script);
  }

  private static Script running(Reeve reeve, String command) {
    return reeve.provider().script(calls(shell(command)), say("Done."));
  }

  private static String output(Script script) {
    return script.lastPrompt().toolResults().getFirst();
  }
}
