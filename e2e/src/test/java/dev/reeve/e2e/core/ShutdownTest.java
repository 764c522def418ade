package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.Sleeper;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("core")
class ShutdownTest {
  @AutoClose private final Reeve reeve = new Reeve();

  @Test
  void sigtermEndsEveryProcessAndTheNextStartGoesOnWithItsNewSettings() {
    Command server = reeve.up();
    assertThat(whoAsks()).containsExactly("profile");
    var sleeper = new Sleeper();
    Script sleepy = reeve.provider().script(calls(shell(sleeper.command())), say("Woken."));
    Session sleeping = reeve.session(sleepy);
    var hold = new Hold();
    Script slow = reeve.provider().script(calls(fileIssue("in time")).heldBy(hold), say("Filed."));
    Session thinking = reeve.session(slow, "profile: autonomous");
    sleeping.send("Sleep.");
    thinking.send("File it.");
    sleeper.awaitRunning();
    hold.awaitArrival();
    List<ProcessHandle> servers = reeve.embeddedServers();

    server.process().destroy();
    until("intake has stopped", () -> !reeve.api().isHealthy());
    hold.release();

    server.finish().expect(0);
    assertThat(servers).isNotEmpty().noneMatch(Proc::isRunning);
    assertThat(sleeper.isRunning()).isFalse();

    reeve.configure("policy: { model: 'native:chat/absent', uncertainty: ask }");
    reeve.up();

    assertThat(sleeping.awaitAnswer(1)).isEqualTo("Woken.");
    assertThat(sleeping.texts("action.finished", "status")).containsExactly("unknown");
    assertThat(thinking.awaitAnswer(1)).isEqualTo("Filed.");
    assertThat(thinking.events("model.answered")).hasSize(2);
    assertThat(reeve.tracker().effects("in time")).isOne();
    assertThat(whoAsks()).containsExactly("uncertainty");
  }

  /** Of an action that no rule settles. Without a policy model it goes straight to a person. */
  private List<String> whoAsks() {
    Session doubted = reeve.session(reeve.provider().script(calls(fileIssue(unique("doubtful")))));
    doubted.park("File it.");
    return doubted.texts("approval.requested", "verdict/source");
  }
}
