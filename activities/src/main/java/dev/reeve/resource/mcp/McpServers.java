package dev.reeve.resource.mcp;

import com.google.common.collect.Iterables;
import dev.reeve.base.config.McpCatalog;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.secret.SecretDocuments;
import dev.reeve.resource.oauth.Resource;
import dev.reeve.resource.oauth.Tokens;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** The home's MCP servers. Each is reached on first use, in one session that all turns share. */
public final class McpServers implements AutoCloseable {
  /** The code of the failure for a server that cannot be reached without the {@link Services}. */
  public static final String NEEDS_REEVE = "mcp_needs_reeve";

  /** What only a running Reeve has. */
  public record Services(SecretDocuments secrets, Supplier<Tokens> tokens, LocalServers jails) {}

  private final McpCatalog catalog;
  private final InstantSource clock;
  private final Map<String, Connection> opened = new ConcurrentHashMap<>();
  private volatile Connector connector;

  public McpServers(McpCatalog catalog, Map<String, String> environment, Http http) {
    this(catalog, environment, http, InstantSource.system());
  }

  McpServers(McpCatalog catalog, Map<String, String> environment, Http http, InstantSource clock) {
    this.catalog = catalog;
    this.clock = clock;
    connector = new Connector(catalog, environment, http, null);
  }

  /** Comes before any other call. */
  public void use(Services services) {
    connector = new Connector(catalog, connector.environment(), connector.http(), services);
  }

  /**
   * The same list for as long as the server's tools are unchanged.
   *
   * @throws Failure {@link Tokens#CONSENT_NEEDED}, or another that says why it has none
   */
  public List<McpTool> tools(String server) throws InterruptedException {
    return open(server).tools();
  }

  /**
   * Has them all list their tools at once, so that a turn waits for the slowest and not the sum.
   */
  public void prefetch(List<String> servers) {
    // The caller asks for the first one next.
    for (String server : Iterables.skip(servers, 1)) {
      try {
        open(server).prefetchTools();
      } catch (Failure _) {
        // Asking for its tools gives the same failure.
      }
    }
  }

  /**
   * Runs the tool at most once. An interrupted call may have taken effect.
   *
   * @param attachments the directory for the binary parts of its result
   * @throws Failure {@link Tokens#CONSENT_NEEDED}, if it did not run for that reason
   */
  public ActionResult call(McpTool tool, JsonNode arguments, Path attachments)
      throws InterruptedException {
    Connection connection;
    try {
      connection = open(tool.server());
    } catch (Failure gone) {
      return ActionResult.error("Error, and not run: " + gone.getMessage());
    }
    return connection.call(tool, arguments, attachments);
  }

  /** The server as OAuth sees it. Fails for one that is local, or has a key of its own. */
  public Resource resource(String server) {
    return findResource(catalog.require(server))
        .orElseThrow(() ->
            Failure.conflict(
                "no_sign_in", server + " is local or has a key of its own, so no sign-in."));
  }

  Optional<Resource> findResource(McpServer server) {
    return connector.resource(server);
  }

  /** Whether one of them has said that its tools changed, after this {@link System#nanoTime}. */
  public boolean haveChangedSince(long nanos, List<String> servers) {
    for (String server : servers) {
      Connection known = opened.get(server);
      if (known != null && known.hasChangedSince(nanos)) {
        return true;
      }
    }
    return false;
  }

  /** Its next use lists its tools anew. One that was removed is let go. */
  public void changed(String server) {
    Connection known = opened.get(server);
    if (known == null) {
      return;
    }
    known.forgetTools();
    if (!catalog.names().contains(server) && opened.remove(server, known)) {
      known.close();
    }
  }

  @Override
  public void close() {
    opened.values().forEach(Connection::close);
  }

  private Connection open(String name) {
    McpServer server = catalog.require(name);
    Connection known = opened.get(name);
    if (known != null && known.isTo(server)) {
      return known;
    }
    synchronized (opened) {
      known = opened.get(name);
      if (known != null && known.isTo(server)) {
        return known;
      }
      var next = new Connection(server, unasked -> connector.wire(server, unasked), clock);
      opened.put(name, next);
      if (known != null) {
        known.close();
      }
      return next;
    }
  }
}
