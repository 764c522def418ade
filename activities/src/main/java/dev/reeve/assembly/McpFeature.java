package dev.reeve.assembly;

import com.google.common.base.Suppliers;
import dev.reeve.agent.tool.McpJails;
import dev.reeve.agent.turn.ConsentHook;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.db.Database;
import dev.reeve.base.redis.Bus;
import dev.reeve.base.redis.OneShots;
import dev.reeve.record.secret.KeyDirectory;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.resource.mcp.McpRegistry;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.oauth.ConsentCards;
import dev.reeve.resource.oauth.Consents;
import dev.reeve.resource.oauth.OAuth;
import java.net.URI;
import java.util.List;
import java.util.function.Supplier;

/** MCP servers that are added at run time, jailed, or behind OAuth. */
public final class McpFeature implements Feature {
  private final McpServers servers;
  private final ConsentCards cards;
  private final Supplier<OAuth> oauth;
  private final McpRegistry registry;

  McpFeature(Foundation foundation, SecretDocuments secrets, KeyDirectory keys) {
    Resources resources = foundation.resources();
    Site site = resources.site();
    Database database = foundation.connections().database();
    Bus bus = foundation.connections().bus();
    servers = resources.mcp();
    cards =
        new ConsentCards(database, foundation.records().cards(), foundation.records().decisions());
    oauth =
        Suppliers.memoize(() ->
            OAuth.on(
                new OAuth.Stores(
                    secrets, keys, new OneShots(bus.redis()), foundation.records().leases(), cards),
                resources.http(),
                URI.create(site.apiUrl().get() + OAuth.CALLBACK_PATH),
                servers::resource));
    servers.use(
        new McpServers.Services(
            secrets, () -> oauth.get().tokens(), new McpJails(resources.jails().host())));
    registry = new McpRegistry(resources.config().mcp(), servers, secrets, this::consents, bus);
  }

  public McpRegistry registry() {
    return registry;
  }

  public Consents consents() {
    return oauth.get().consents();
  }

  /** See {@link ConsentCards#settleUnneeded}. */
  public void sweep() {
    cards.settleUnneeded();
  }

  @Override
  public List<TurnHook> hooks() {
    return List.of(new ConsentHook(servers, cards));
  }
}
