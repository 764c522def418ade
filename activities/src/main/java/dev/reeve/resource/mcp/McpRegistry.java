package dev.reeve.resource.mcp;

import dev.reeve.base.config.McpCatalog;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.resource.oauth.Consents;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an operator does with MCP servers. */
public final class McpRegistry {
  private static final String CHANGED = "mcp";

  /**
   * What may be shown of a server.
   *
   * @param added false for one of reeve.yaml
   * @param error why it cannot be used as it is set
   */
  public record ServerView(
      String name,
      @Nullable String url,
      @Nullable String command,
      boolean added,
      boolean needsSignIn,
      @Nullable Instant signedInAt,
      @Nullable String error) {}

  private final McpCatalog catalog;
  private final McpServers servers;
  private final AddedServers files;
  private final Supplier<Consents> consents;
  private final Bus bus;

  public McpRegistry(
      McpCatalog catalog,
      McpServers servers,
      SecretDocuments secrets,
      Supplier<Consents> consents,
      Bus bus) {
    this.catalog = catalog;
    this.servers = servers;
    this.consents = consents;
    this.bus = bus;
    files = new AddedServers(catalog, secrets);
    var _ = bus.subscribe(CHANGED, name -> Thread.startVirtualThread(() -> servers.changed(name)));
  }

  public List<ServerView> list() {
    return catalog.names().stream().map(this::view).toList();
  }

  public ServerView show(String name) {
    if (!catalog.names().contains(name)) {
      var _ = catalog.require(name);
    }
    return view(name);
  }

  public ServerView add(String name, NewServer server) {
    files.add(name, server);
    return view(name);
  }

  public void remove(String name, String by) throws InterruptedException {
    files.requireAdded(name);
    consents.get().forget(name, by);
    files.remove(name, () -> announce(name));
  }

  /** Asks the server now, whatever is known of it. */
  public List<McpTool> tools(String name) throws InterruptedException {
    servers.changed(name);
    return servers.tools(name);
  }

  /** A link to sign in with. */
  public URI login(String name, String by) throws InterruptedException {
    var _ = servers.resource(name);
    try {
      var _ = tools(name);
    } catch (Failure _) {
      // It was asked for its challenge, which says where to sign in and for which scopes.
    }
    return consents.get().linkTo(name, by);
  }

  /** Returns whether the issuer confirmed that the tokens are revoked. */
  public boolean logout(String name) throws InterruptedException {
    var _ = show(name);
    boolean revoked = consents.get().signOut(name);
    announce(name);
    return revoked;
  }

  private void announce(String name) {
    servers.changed(name);
    bus.publish(CHANGED, name);
  }

  private ServerView view(String name) {
    boolean added = !catalog.isConfigured(name);
    String url = null;
    String command = null;
    try {
      McpServer server = catalog.require(name);
      switch (server.place()) {
        case McpServer.Remote remote -> url = remote.url().toString().replaceFirst("\\?.*", "");
        case McpServer.Local local -> command = local.command();
      }
      Instant since = servers.findResource(server).flatMap(consents.get()::signedInAt).orElse(null);
      return new ServerView(name, url, command, added, consents.get().isAwaited(name), since, null);
    } catch (Failure failure) {
      return new ServerView(name, url, command, added, false, null, failure.getMessage());
    }
  }
}
