package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.ConsentRounds;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.oauth.ConsentCards;
import dev.reeve.resource.oauth.Tokens;

/**
 * Parks a turn whose role has a server that lists no tools before a sign-in. After a denial, the
 * session goes on without that server.
 */
public record ConsentHook(McpServers servers, ConsentCards cards) implements TurnHook {
  @Override
  public void opening(Turn turn) throws InterruptedException {
    servers.prefetch(turn.role().mcp());
    for (String server : turn.role().mcp()) {
      if (needsConsent(server) && !cards.wasDenied(turn.journal().owner(), server)) {
        ApprovalRequest request = ConsentCards.request(servers.resource(server));
        String asker =
            "mcp-%s-%d-".formatted(server, turn.journal().history().firstSequenceOfTurn());
        var _ =
            ConsentRounds.ask(
                name -> turn.caller().ask(asker + name, request, "sign in to " + server));
      }
    }
  }

  private boolean needsConsent(String server) throws InterruptedException {
    try {
      var _ = servers.tools(server);
      return false;
    } catch (Failure failure) {
      return failure.code().equals(Tokens.CONSENT_NEEDED);
    }
  }
}
