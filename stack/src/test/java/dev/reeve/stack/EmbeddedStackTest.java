package dev.reeve.stack;

import static dev.reeve.stack.Probes.TOOLS;
import static dev.reeve.stack.Probes.ping;
import static dev.reeve.stack.Probes.sql;
import static dev.reeve.stack.Probes.temporal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedStackTest {
  private static final Set<Server> ALL = EnumSet.allOf(Server.class);
  private static final String START_WORKFLOW = "workflow start -w kept -t none --type Kept";

  private Home home;

  @BeforeEach
  void chooseAnAwkwardHome(@TempDir Path directory) throws IOException {
    home = Home.at(directory.toRealPath().resolve("it's a 100% long home? #" + "x".repeat(150)));
  }

  @AfterEach
  void nothingIsLeft() {
    assertThat(servers()).isEmpty();
  }

  @Test
  void theServersArePrivateDurableAndAccountedFor() throws Exception {
    try (var stack = EmbeddedStack.start(home, TOOLS, ALL)) {
      String postgres = stack.postgresUrl();
      assertThat(
              sql(
                  postgres,
                  "select current_setting('fsync') || current_setting('synchronous_commit')"))
          .isEqualTo("onon");
      assertThatThrownBy(() -> sql(postgres.replace("password=", "password=x"), "select 1"))
          .hasMessageContaining("password authentication failed");
      assertThat(ping(stack.redisUrl().replace("//:", "//:x"))).contains("WRONGPASS");
      try (var page = URI.create(stack.temporalUi()).toURL().openStream()) {
        assertThat(page).asString(StandardCharsets.UTF_8).contains("<html");
      }
      assertThat(home.data().resolve("temporal/temporal.db-wal")).exists();
      assertThat(stack.ports()).hasSize(9).isEqualTo(listeningPorts());
      for (String server : List.of("postgres", "redis")) {
        String password = Files.readString(home.data().resolve(server + "/password")).strip();
        for (ProcessHandle process : servers()) {
          assertThat(process.info().commandLine().orElse("")).doesNotContain(password);
        }
      }
      assertThatThrownBy(() -> EmbeddedStack.start(home, TOOLS, ALL))
          .hasMessageContaining("already running");
    }
  }

  @Test
  void killedServersComeBackAtTheSameAddressesWithTheirData() throws Exception {
    try (var stack = EmbeddedStack.start(home, TOOLS, ALL)) {
      sql(stack.postgresUrl(), "create table kept as select 'yes' as answer");
      temporal(stack.temporalAddress(), START_WORKFLOW);
      stack.redisUrl();

      servers().forEach(ProcessHandle::destroyForcibly);

      soon().ignoreExceptions().untilAsserted(() -> assertDataKept(stack));
      soon().untilAsserted(() -> assertThat(stack.ports()).hasSize(9).isEqualTo(listeningPorts()));
    }
  }

  @Test
  void aPortIsKeptAcrossRestartsUnlessItWasTaken() throws Exception {
    String redis;
    int temporalPort;
    try (var stack = EmbeddedStack.start(home, TOOLS, ALL)) {
      sql(stack.postgresUrl(), "create table kept as select 'yes' as answer");
      temporal(stack.temporalAddress(), START_WORKFLOW);
      redis = stack.redisUrl();
      temporalPort = URI.create("//" + stack.temporalAddress()).getPort();
    }
    try (var _ = new ServerSocket(temporalPort, 1, InetAddress.ofLiteral("127.0.0.1"));
        var stack = EmbeddedStack.start(home, TOOLS, ALL)) {
      assertThat(stack.redisUrl()).isEqualTo(redis);
      assertThat(stack.ports()).doesNotContain(temporalPort);
      assertDataKept(stack);
    }
  }

  @Test
  void theServersEndWithAKilledOwnerAndAreOutsideItsProcessGroup() throws Exception {
    Process owner = startOwner();
    try {
      assertThat(owner.inputReader().readLine()).isEqualTo("9 ports");
      for (ProcessHandle server : servers()) {
        assertThat(processGroup(server)).isNotEqualTo(processGroup(owner.toHandle()));
      }
    } finally {
      owner.destroyForcibly();
    }

    soon().until(() -> servers().isEmpty());
  }

  @Test
  void aFirstStartThatIsKilledPartWayIsRedone() throws Exception {
    for (String sign : List.of("temporal/temporal.db", "postgres/cluster.new/global/pg_control")) {
      // If PostgreSQL was quicker than Temporal, it would not be created again.
      Directories.delete(home.data().resolve("postgres/cluster"));
      Process owner = startOwner();
      try {
        soon().until(() -> Files.exists(home.data().resolve(sign)));
      } finally {
        owner.destroyForcibly().waitFor();
        servers().forEach(ProcessHandle::destroyForcibly);
      }
    }

    try (var stack = EmbeddedStack.start(home, TOOLS, ALL)) {
      sql(stack.postgresUrl(), "create table kept as select 'yes' as answer");
      temporal(stack.temporalAddress(), START_WORKFLOW);
      assertDataKept(stack);
    }
  }

  @Test
  void aServerThatOutlivedItsOwnerIsReplaced() throws Exception {
    Path directory = Files.createDirectories(home.data().resolve("redis"));
    Process orphan =
        new ProcessBuilder(
                TOOLS.program("redis-server").toString(), "--port", "0", "--unixsocket", "socket")
            .directory(directory.toFile())
            .start();
    try (var stack = EmbeddedStack.start(home, TOOLS, Set.of(Server.REDIS))) {
      assertThat(ping(stack.redisUrl())).isEqualTo("PONG");
      assertThat(orphan.waitFor()).isEqualTo(137);
    } finally {
      orphan.destroyForcibly();
    }
  }

  @Test
  void aServerThatCannotStartIsExplainedFromItsLog() throws Exception {
    Path cluster = Files.createDirectories(home.data().resolve("postgres/cluster"));
    Files.writeString(cluster.resolve("postgresql.conf"), "shared_buffers = plenty\n");

    try (var stack = EmbeddedStack.start(home, TOOLS, Set.of(Server.POSTGRES))) {
      assertThatThrownBy(stack::postgresUrl)
          .isInstanceOf(StackFailure.class)
          .hasMessageContainingAll("PostgreSQL did not start", "postgres.log", "plenty");
    }
  }

  private static void assertDataKept(EmbeddedStack stack) throws Exception {
    assertThat(sql(stack.postgresUrl(), "select answer from kept")).isEqualTo("yes");
    assertThat(ping(stack.redisUrl())).isEqualTo("PONG");
    assertThat(temporal(stack.temporalAddress(), "workflow describe -w kept")).contains("Kept");
  }

  private Process startOwner() throws IOException {
    return new ProcessBuilder(
            System.getProperty("java.home") + "/bin/java",
            "-cp",
            System.getProperty("java.class.path"),
            StackOwner.class.getName(),
            home.root().toString())
        .redirectErrorStream(true)
        .start();
  }

  private List<ProcessHandle> servers() {
    return Processes.workingIn(
        home.root(), Set.of("initdb", "postgres", "redis-server", "temporal"));
  }

  private Set<Integer> listeningPorts() {
    Set<Integer> ports = new HashSet<>();
    servers().forEach(server -> ports.addAll(Processes.listeningPorts(server.pid())));
    return ports;
  }

  private static String processGroup(ProcessHandle process) throws IOException {
    return Files.readString(Path.of("/proc/" + process.pid() + "/stat")).split(" ", -1)[4];
  }

  private static ConditionFactory soon() {
    return await().pollInterval(Duration.ofMillis(5)).atMost(Duration.ofMinutes(1));
  }
}
