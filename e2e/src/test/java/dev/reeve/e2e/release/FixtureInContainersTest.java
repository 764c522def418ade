package dev.reeve.e2e.release;

import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Leavings;
import dev.reeve.e2e.rig.Machine;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The test fixture's Testcontainers path, on a Podman of the test's own. */
@Tag("release")
@Tag("full")
class FixtureInContainersTest {
  /** The fixture reads its environment, so it gets a JVM of its own. */
  static final class Holder {
    static void main() throws IOException {
      TestServers servers = TestServers.shared();
      System.out.printf(
          "%nservers: { postgres: \"%s\", redis: \"%s\", temporal: \"%s\" }%n",
          servers.newDatabase(), servers.redisUrl(), servers.temporalAddress());
      var _ = System.in.read();
      System.exit(0);
    }
  }

  /** The sockets in it need a shorter path than the machine's directories have. */
  private Path directory;

  @BeforeEach
  void makeDirectory() throws IOException {
    directory = Files.createTempDirectory("pod");
  }

  @AfterEach
  void removeDirectory() {
    Leavings.remove(directory);
  }

  @Test
  void reeveTakesATurnOnTheFixturesContainersWhichThenGo() throws IOException {
    try (var reeve = new Reeve()) {
      Machine machine = reeve.machine();
      String podman = directory + "/bin/podman";
      Command holder = startFixture(machine, podman);
      reeve.configure(holder.awaitOutput("(servers: .*})"));
      assertThat(machine.run(podman, "ps", "--format={{.Image}}").expect(0).lines())
          .containsExactlyInAnyOrder(
              "localhost/postgres:latest", "localhost/redis:latest", "localhost/temporal:latest");

      try (Command _ = reeve.up()) {
        assertThat(reeve.session(reeve.provider().script(say("Done."))).complete("Go."))
            .isEqualTo("Done.");
        assertThat(reeve.embeddedServers()).isEmpty();
      }

      holder.finish().expect(0);
      assertThat(machine.run(podman, "ps", "--all", "--quiet").expect(0)).isEmpty();
    }
  }

  private Command startFixture(Machine machine, String podman) throws IOException {
    String prefix = Objects.requireNonNull(System.getenv("REEVE_TEST_PODMAN"));
    Map<String, String> environment = machine.environment();
    environment.put("REEVE_TEST_PODMAN", prefix);
    for (String script :
        List.of("../sandbox/src/test/resources/podman.sh", "src/test/resources/server-images.sh")) {
      machine.run(Path.of(script).toRealPath().toString(), directory.toString()).expect(0);
    }
    // A network in user space leaves the machine's firewall as it is.
    Path settings = directory.resolve("containers.conf");
    machine.write(
        settings,
        Files.readString(settings)
            .replace("[containers]\n", "[containers]\nnetns = \"slirp4netns\"\n")
            .replace(
                "[engine]\n",
                """
                [engine]
                network_cmd_path = "%s/bin/slirp4netns"
                network_cmd_options = ["port_handler=slirp4netns"]
                """
                    .formatted(prefix)));
    String socket = "unix://" + directory.resolve("api.sock");
    machine.start(List.of(podman, "system", "service", "--time=0", socket));
    Wait.until("Podman's API", () -> machine.run(podman, "--url", socket, "version").code() == 0);
    return machine.start(
        List.of(
            "env",
            "DOCKER_HOST=" + socket,
            // Inside a container, it would otherwise connect to the gateway of a bridge.
            "TESTCONTAINERS_HOST_OVERRIDE=127.0.0.1",
            // Both would pull an image.
            "TESTCONTAINERS_RYUK_DISABLED=true",
            "TESTCONTAINERS_CHECKS_DISABLE=true",
            "REEVE_TEST_SERVERS=containers",
            "REEVE_TEST_POSTGRES_IMAGE=localhost/postgres:latest",
            "REEVE_TEST_REDIS_IMAGE=localhost/redis:latest",
            "REEVE_TEST_TEMPORAL_IMAGE=localhost/temporal:latest",
            "CLASSPATH=" + System.getProperty("java.class.path"),
            System.getProperty("java.home") + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-Duser.home=" + machine.userHome(),
            Holder.class.getName()));
  }
}
