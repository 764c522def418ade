package dev.reeve.e2e.control;

import static dev.reeve.e2e.control.Family.AUTONOMOUS;
import static dev.reeve.e2e.control.Family.database;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("control")
class VendorControlTest {
  @AutoClose private final Reeve reeve = new Reeve();

  @Test
  void aVendorsCliAsksWaitsForAChildAndIsForkedBothWaysAndDeleted()
      throws IOException, SQLException {
    Agent.installAll(reeve);
    reeve.up();
    for (Agent agent : Stream.of(Agent.values()).skip(1).limit(Size.of(1, 3)).toList()) {
      var hold = new Hold();
      String helper = reeve.role("chat", reeve.provider().script(say("Forty-two.").heldBy(hold)));
      Script script =
          reeve
              .provider()
              .script(
                  calls(own(agent, "ask_owner", Map.of("question", "Well?"))),
                  calls(own(agent, "spawn_child", Map.of("task", "Help.", "role", helper))),
                  calls(own(agent, "observe_children", Map.of())),
                  say("All done."));
      Session session = agent.session(reeve, script, AUTONOMOUS);
      session.park("Go.").decide(Map.of("decision", "approve", "reason", "Carry on.")).expect(200);
      Wait.until("it rests", () -> session.show().has("waitingReason"));
      hold.release();

      assertThat(session.awaitAnswer(1)).isEqualTo("All done.");
      assertThat(script.steps()).containsExactly(0, 1, 2, 3);
      assertThat(String.join("\n", script.lastPrompt().toolResults()))
          .contains("Carry on.", "Forty-two.");

      Script next = reeve.provider().script(_ -> say("Forked."));
      for (Agent successor : List.of(Agent.NATIVE, agent)) {
        String fork =
            reeve
                .api()
                .post(session.path() + "/fork", Map.of("runtime", successor.runtime(next)))
                .expect(201)
                .text("session/id");
        assertThat(
                new Session(reeve.api(), fork, session.role(), Optional.empty()).complete("More."))
            .isEqualTo("Forked.");
        assertThat(next.lastPrompt().body().toString()).contains("Forty-two.", "More.");
        assertThat(reeve.api().delete("/sessions/" + fork).status()).isEqualTo(204);
      }
      assertThat(reeve.api().delete(session.path()).status()).isEqualTo(204);
      assertThat(Proc.mentioning(reeve.home().resolve("sessions").toString())).isEmpty();
    }
    String unused = "select count(*) from blobs where position('under test'::bytea in bytes) = 0";
    try (Connection database = database(reeve);
        ResultSet blobs = database.createStatement().executeQuery(unused)) {
      assertThat(blobs.next()).isTrue();
      assertThat(blobs.getInt(1)).as("blobs other than roles").isZero();
    }
    assertThat(DeletionTest.filesWith(reeve, "Forty-two")).isEmpty();
  }

  private static Call own(Agent agent, String tool, Map<String, ?> arguments) {
    return agent.harness().equals("codex")
        ? Call.namespaced("mcp__reeve", tool, arguments)
        : Call.of("mcp__reeve__" + tool, arguments);
  }
}
