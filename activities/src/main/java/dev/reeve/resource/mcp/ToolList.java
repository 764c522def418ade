package dev.reeve.resource.mcp;

import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One server's tools, fetched once for all turns. A turn that is stopped spoils no other's wait.
 */
final class ToolList implements AutoCloseable {
  private static final Duration FRESH_FOR = Duration.ofSeconds(30);
  private static final Duration DOWN_FOR = Duration.ofSeconds(5);
  private static final int MAX_PAGES = 100;
  private static final int MAX_TOOLS = 2_000;

  private record Listing(List<McpTool> tools, @Nullable String failure, Instant expires) {}

  private final Config.McpServer server;
  private final Transport transport;
  private final InstantSource clock;
  private final ExecutorService fetcher = Executors.newVirtualThreadPerTaskExecutor();
  private volatile Listing latest = new Listing(List.of(), null, Instant.MIN);
  private @Nullable Future<Listing> fetching;

  ToolList(Config.McpServer server, Transport transport, InstantSource clock) {
    this.server = server;
    this.transport = transport;
    this.clock = clock;
  }

  List<McpTool> get() throws InterruptedException {
    var listing = latest;
    if (!clock.instant().isBefore(listing.expires())) {
      try {
        listing = refresh().get();
      } catch (ExecutionException e) {
        throw new IllegalStateException("Listing the tools of " + server.name() + " failed", e);
      }
    }
    if (listing.failure() != null) {
      throw Failure.unavailable("mcp_unavailable", listing.failure());
    }
    return listing.tools();
  }

  @Override
  public void close() {
    fetcher.shutdownNow();
  }

  private synchronized Future<Listing> refresh() {
    if (fetching == null || (fetching.isDone() && !clock.instant().isBefore(latest.expires()))) {
      fetching = fetcher.submit(this::fetch);
    }
    return fetching;
  }

  private Listing fetch() throws InterruptedException {
    var before = latest.tools();
    Instant began = clock.instant();
    Listing listing;
    try {
      var tools = ToolSpecs.of(server, readPages());
      listing =
          new Listing(tools.equals(before) ? before : tools, null, clock.instant().plus(FRESH_FOR));
    } catch (McpFailure e) {
      // A server that hangs is left alone for longer, or turns would spend most of their time on
      // it.
      var wasted = Duration.between(began, clock.instant());
      var retry = clock.instant().plus(DOWN_FOR).plus(wasted.multipliedBy(4));
      listing = new Listing(before, e.getMessage(), retry);
    }
    latest = listing;
    return listing;
  }

  private List<JsonNode> readPages() throws McpFailure, InterruptedException {
    var tools = new ArrayList<JsonNode>();
    var params = Json.MAPPER.createObjectNode();
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      JsonNode page = transport.request("tools/list", params);
      page.path("tools").forEach(tools::add);
      if (tools.size() > MAX_TOOLS) {
        break;
      }
      if (!page.hasNonNull("nextCursor") || page.path("nextCursor").asString("").isEmpty()) {
        return tools;
      }
      params.set("cursor", page.path("nextCursor"));
    }
    throw new McpFailure(
        McpFailure.Kind.FAILED,
        "The MCP server %s lists more than %d tools or %d pages."
            .formatted(server.name(), MAX_TOOLS, MAX_PAGES));
  }
}
