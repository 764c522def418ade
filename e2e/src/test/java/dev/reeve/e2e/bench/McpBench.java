package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.bench.Goal.NONE;
import static dev.reeve.e2e.bench.Measure.sizes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Session;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** An MCP call from Reeve's own loop, and from Claude Code through the gateway. */
@Order(5)
@ExtendWith(Stand.Shared.class)
final class McpBench {
  private static final int CALLS = Size.of(3, 20);

  @Test
  void run(Stand stand) {
    stand.warmUp();
    var _ = throughGateway(stand, "warm");
    for (int bytes : sizes(1_000, 1_000)) {
      String text = "x".repeat(bytes);
      Table.Column column = stand.table.at(bytes, "bytes each way");
      Play play = Play.of(CALLS, () -> Call.fileIssue(unique(text)));
      column.millis("An MCP call", stand.play(stand.session(), play).perCall(), NONE);
      column.millis(
          "The same through the gateway, with Claude Code's own time",
          throughGateway(stand, text),
          NONE);
    }
  }

  private static double throughGateway(Stand stand, String text) {
    Play play = Play.of(CALLS, () -> Agent.CLAUDE.tracker("file_issue", unique(text)));
    Script script =
        stand
            .reeve
            .provider()
            .script(prompt -> prompt.tools().isEmpty() ? Reply.say("A title.") : play.next());
    Session session = Agent.CLAUDE.session(stand.reeve, script, "profile: autonomous");
    session.complete("File them.");
    assertThat(session.texts("action.finished", "status")).hasSize(CALLS).containsOnly("ok");
    stand.delete(session);
    return play.perCall();
  }
}
