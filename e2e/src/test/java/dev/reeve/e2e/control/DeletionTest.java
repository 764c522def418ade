package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.control.Family.AUTONOMOUS;
import static dev.reeve.e2e.control.Family.WAIT;
import static dev.reeve.e2e.control.Family.awaitChild;
import static dev.reeve.e2e.control.Family.database;
import static dev.reeve.e2e.control.Family.doing;
import static dev.reeve.e2e.control.Family.spawn;
import static dev.reeve.e2e.outside.Call.shell;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.e2e.work.UserRepository;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("control")
@ExtendWith(SharedReeve.class)
class DeletionTest {
  @Test
  void nothingOfAFamilyIsLeftButWhatItDidToTheProject(Reeve reeve)
      throws IOException, SQLException {
    var user = UserRepository.create(reeve);
    String marker = unique("marker");
    String litter =
        "echo %1$s | tee note ~/note /tmp/note; mkdir -p shut/in; echo %1$s > shut/in/note; ln -s %2$s out; chmod 500 shut/in shut; yes %1$s | head -n 5000"
            .formatted(marker, user.path());
    Call shared = Call.of("request_sign_off", Map.of("subject", unique("release")));
    String child = reeve.role("chat", doing(reeve, shell(litter), shared), AUTONOMOUS);
    Script script =
        doing(
            reeve,
            Call.writeFile(marker, marker),
            Call.of("ask_owner", Map.of("question", marker)),
            spawn(child),
            WAIT);
    Session parent =
        reeve
            .session(script, AUTONOMOUS, "rules: [{ tool: write_file, effect: ask }]")
            .in(user.path());
    Map<String, ?> message =
        Map.of(
            "text",
            marker,
            "role",
            parent.role(),
            "project",
            parent.project().orElseThrow(),
            "worktree",
            true);
    reeve.api().post(parent.path() + "/messages", message).expect(202);
    parent
        .awaitCard(1)
        .decide(Map.of("decision", "approve", "scope", "session", "reason", marker))
        .expect(200);
    parent.awaitCard(2).decide(Map.of("decision", "approve", "reason", marker)).expect(200);
    Session helper = awaitChild(parent);
    Card card = helper.awaitCard(1);
    Session bystander = reeve.session(doing(reeve, shared));
    bystander.park("Go.");
    Wait.until("the parent rests", () -> parent.show().text("status").equals("waiting"));
    parent.send("Buffered " + marker);
    try (Connection database = database(reeve);
        Statement letters = database.createStatement()) {
      for (String field : List.of("session", "sessionId")) {
        letters.execute(
            "insert into outbox (kind, payload) values ('undeliverable', '%s')"
                .formatted(Json.write(Map.of(field, parent.id(), "text", marker))));
      }
    }
    String project = "git fsck; git for-each-ref; find . -printf '%p %m %s\\n'";
    String before = user.run(project);
    assertThat(tablesWith(reeve, marker)).contains("events", "messages", "approvals", "blobs");
    assertThat(filesWith(reeve, marker))
        .anyMatch(file -> file.startsWith("snapshots"))
        .anyMatch(file -> file.startsWith("sessions"));

    reeve.run("sessions", "delete", parent.id()).expect(0);

    assertThat(tablesWith(reeve, marker)).isEmpty();
    assertThat(filesWith(reeve, marker)).isEmpty();
    for (Session gone : List.of(parent, helper)) {
      assertThat(tablesWith(reeve, gone.id())).isSubsetOf("journals", "api_requests");
      reeve.api().get(gone.path()).expectProblem(404, "session_not_found");
    }
    assertThat(user.run(project)).isEqualTo(before);
    assertThat(card.waiters()).containsExactly(bystander.owner());
    card.approve();
    assertThat(bystander.awaitAnswer(1)).startsWith("Signed off");
    String temporal = reeve.server().awaitOutput("Temporal +(\\S+:\\d+)");
    Wait.until(
        "the workflow is gone",
        () ->
            reeve
                .machine()
                .run(
                    "env",
                    "USER=tester",
                    Launcher.tools().program("temporal").toString(),
                    "workflow",
                    "describe",
                    "--address",
                    temporal,
                    "--workflow-id",
                    parent.owner())
                .err()
                .contains("not found"));
    reeve.api().delete(parent.path()).expectProblem(404, "session_not_found");
  }

  private static List<String> tablesWith(Reeve reeve, String text)
      throws IOException, SQLException {
    String search =
        """
        select tablename from pg_tables, query_to_xml(format('select r::text from %I r', tablename), false, false, '') as content
        where schemaname = 'public' and content::text ~ ?\
        """;
    List<String> tables = new ArrayList<>();
    try (Connection database = database(reeve);
        PreparedStatement query = database.prepareStatement(search)) {
      query.setString(1, text + "(?![0-9])|" + HexFormat.of().formatHex(text.getBytes(UTF_8)));
      for (ResultSet rows = query.executeQuery(); rows.next(); ) {
        tables.add(rows.getString(1));
      }
    }
    return tables;
  }

  /** PostgreSQL's own files keep deleted rows until it reuses their space. */
  static List<String> filesWith(Reeve reeve, String text) {
    String search =
        "cd \"$0\"; grep -rlsF -D skip --exclude-dir=postgres -- $1 *; find * -name \"*$1*\"";
    return reeve
        .machine()
        .run("/bin/sh", "-c", search, reeve.home().toString(), text)
        .out()
        .lines()
        .toList();
  }
}
