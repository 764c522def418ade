package dev.reeve.e2e.control;

import static dev.reeve.e2e.outside.Reply.say;

import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the tests of children share. */
final class Family {
  static final String AUTONOMOUS = "profile: autonomous";
  static final Call WAIT = Call.of("observe_children", Map.of());

  private Family() {}

  static Call spawn(String role) {
    return Call.of("spawn_child", Map.of("task", "Help.", "role", role));
  }

  /** Makes the calls, and answers with all their results. */
  static Script doing(Reeve reeve, Call... calls) {
    return reeve
        .provider()
        .script(prompt ->
            prompt.step() == 0 ? Reply.calls(calls) : say(String.join("\n", prompt.toolResults())));
  }

  static List<Session> children(Session parent) {
    return parent.api().list(parent.path() + "/children").reversed().stream()
        .map(child ->
            new Session(parent.api(), child.text("id"), child.text("role"), Optional.empty()))
        .toList();
  }

  static Session awaitChild(Session parent) {
    return Wait.forValue("a child of " + parent.id(), () -> children(parent).stream().findFirst());
  }

  /** A connection to the embedded PostgreSQL of the Reeve under test. */
  static Connection database(Reeve reeve) throws IOException, SQLException {
    Path directory = reeve.home().resolve("data/postgres");
    String port = Files.readAllLines(directory.resolve("cluster/postmaster.pid")).get(3);
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:" + port + "/postgres?sslmode=disable",
        "reeve",
        Files.readString(directory.resolve("password")).strip());
  }
}
