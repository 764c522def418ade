package dev.reeve.e2e.release;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.Directories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What {@link HomeRecorder} kept of each release. */
@Tag("release")
class ReleasedHomesTest {
  static List<String> recordings() throws IOException {
    try (Stream<Path> files = Files.list(FixedHome.RECORDINGS)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("recordings")
  void aHomeOpensAndResumesAndSoDoesItsBackup(String recording) throws Exception {
    try (var reeve = new Reeve()) {
      var home = new FixedHome(reeve);
      unpack(home, recording);
      String backup = reeve.machine().newDirectory().resolve("my backup.tar.zst").toString();
      try (Command server = home.start("up")) {
        server.awaitOutput("is up on");
        assertWhole(reeve);
        home.start("backup", backup).finish().expect(0);
        Session parked = Errands.session(reeve, "parked");
        parked.awaitCard(1).approve();
        assertOrderedOnce(parked);
        assertReplayed(home, server, parked);
        assertThat(Errands.session(reeve, "interrupted").awaitAnswer(1)).contains("carried on");
      }
      Directories.delete(reeve.home());
      assertThat(home.start("restore", backup).finish().expect(0)).contains("parked", "paused");
      try (Command server = home.start("up")) {
        server.awaitOutput("is up on");
        assertWhole(reeve);
        assertPrunesOnlyWhatIsIdleAndNamed(reeve);
        assertHeldUntilResumed(reeve);
      }
    }
  }

  private static void unpack(FixedHome home, String recording) throws Exception {
    home.tar("--extract", "--no-same-owner", "--file=" + FixedHome.RECORDINGS.resolve(recording));
    try (var database = home.database()) {
      database.load(home.dump());
    }
    Path config = home.reeve().home().resolve("reeve.yaml");
    String provider = home.reeve().provider().url();
    Files.writeString(config, Files.readString(config).replaceAll("http://[0-9.:]+", provider));
    home.reeve().provider().named(Errands.ROLE, Errands::reply);
  }

  private static void assertWhole(Reeve reeve) {
    Session finished = Errands.session(reeve, "finished");
    assertThat(finished.awaitAnswer(1)).contains("10000");
    assertThat(finished.awaitCard(1).status()).isEqualTo("approved");
    String artifact = reeve.api().list(finished.path() + "/artifacts").getFirst().text("id");
    assertThat(reeve.api().get("/artifacts/" + artifact).body()).contains("\n5000\n");
    assertThat(reeve.home().resolve("sessions/finished/workspace/notes.txt")).hasContent("milk");
    assertThat(Errands.session(reeve, "parked").awaitCard(1).status()).isEqualTo("pending");
    // A rotation opens every secret with the key that it was stored under.
    assertThat(reeve.api().post("/secrets/rotate-key", Map.of()).expect(200).number("secrets"))
        .isEqualTo(1);
  }

  /** The second turn was buffered behind the card, and reads what its worktree has. */
  private static void assertOrderedOnce(Session parked) {
    assertThat(parked.awaitAnswer(2)).containsOnlyOnce("ordered").contains("tea 3");
    assertThat(parked.events("approval.requested")).hasSize(1);
  }

  /** A workflow that could not go on would be started anew, and the turns would not show that. */
  private static void assertReplayed(FixedHome home, Command server, Session parked)
      throws IOException {
    Path recorded = home.reeve().machine().userHome().resolve("parked.json");
    List<Json> before = Json.parse(Files.readString(recorded)).list("events");
    String history = home.workflow(server, "show", parked.owner());
    List<Json> after = Json.parse(history).list("events");
    assertThat(after).hasSizeGreaterThan(before.size());
    assertThat(after.getFirst().text("eventTime")).isEqualTo(before.getFirst().text("eventTime"));
    assertThat(history).doesNotContain("NON_DETERMINISTIC");
  }

  private static void assertPrunesOnlyWhatIsIdleAndNamed(Reeve reeve) {
    Session finished = Errands.session(reeve, "finished");
    reeve.api().post("/retention/prune", Map.of()).expect(200);
    assertThat(reeve.api().list(finished.path() + "/artifacts")).isNotEmpty();
    reeve
        .api()
        .post("/retention/prune", Map.of("olderThan", Map.of("sessions", "1ms")))
        .expect(200);
    reeve.api().get(finished.path()).expectProblem(404, "session_not_found");
  }

  private static void assertHeldUntilResumed(Reeve reeve) {
    Session parked = Errands.session(reeve, "parked");
    parked.awaitCard(1).approve();
    assertThat(parked.await("turn.resting", 1).text("reason")).contains("paused");
    assertThat(parked.events("action.started")).isEmpty();
    reeve.api().post("/resume", Map.of()).expect(200);
    assertOrderedOnce(parked);
  }
}
