package dev.reeve.resource.mcp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.reeve.base.config.McpServer;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.oauth.Tokens;
import io.modelcontextprotocol.modern.McpSchema;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One server's tools, fetched once for all turns. A turn that is stopped spoils no other's wait.
 */
final class ToolList implements AutoCloseable {
  private static final Duration FRESH_FOR = Duration.ofSeconds(30);
  private static final Duration DOWN_FOR = Duration.ofSeconds(5);

  /** For the whole list, however many pages it has. */
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** For a server that has just kept a turn waiting in vain. */
  private static final Duration SHORT_PATIENCE = Duration.ofSeconds(1);

  private static final Duration DOUBTED_FOR = Duration.ofMinutes(10);
  private static final int MAX_PAGES = 100;
  private static final int MAX_TOOLS = 2_000;

  private record Listing(
      List<McpTool> tools,
      @Nullable McpFailure failure,
      Instant expires,
      long changedAt,
      Instant doubtedUntil) {}

  private final McpServer server;
  private final ToolClient client;
  private final AtomicLong changedAt;
  private final InstantSource clock;
  private final ExecutorService fetcher = Executors.newVirtualThreadPerTaskExecutor();
  private volatile Listing latest = new Listing(List.of(), null, Instant.MIN, 0, Instant.MIN);
  private @Nullable Future<Listing> fetching;

  /** A list is out of date once {@code changedAt} has moved. */
  ToolList(McpServer server, ToolClient client, AtomicLong changedAt, InstantSource clock) {
    this.server = server;
    this.client = client;
    this.changedAt = changedAt;
    this.clock = clock;
  }

  List<McpTool> get() throws InterruptedException {
    var listing = latest;
    if (!isFresh(listing)) {
      try {
        Future<Listing> next = refresh();
        listing =
            isDoubted(listing) ? next.get(SHORT_PATIENCE.toMillis(), MILLISECONDS) : next.get();
      } catch (TimeoutException _) {
        // The attempt goes on, for the turns that come later.
      } catch (ExecutionException e) {
        if (e.getCause() instanceof RuntimeException unexpected) {
          throw unexpected;
        }
        throw Failure.unavailable("mcp_unavailable", server.name() + " was changed or removed.");
      }
    }
    McpFailure failure = listing.failure();
    if (failure == null) {
      return listing.tools();
    }
    throw failure.kind() == McpFailure.Kind.CONSENT_NEEDED
        ? Failure.conflict(Tokens.CONSENT_NEEDED, failure.getMessage())
        : Failure.unavailable("mcp_unavailable", failure.getMessage());
  }

  /** Starts what {@link #get} would wait for. */
  void prefetch() {
    if (!isFresh(latest)) {
      var _ = refresh();
    }
  }

  @Override
  public synchronized void close() {
    fetcher.shutdownNow();
  }

  private boolean isFresh(Listing listing) {
    return listing.changedAt() == changedAt.get() && clock.instant().isBefore(listing.expires());
  }

  private boolean isDoubted(Listing listing) {
    return listing.changedAt() == changedAt.get()
        && clock.instant().isBefore(listing.doubtedUntil());
  }

  private synchronized Future<Listing> refresh() {
    if (fetcher.isShutdown()) {
      throw Failure.unavailable("mcp_unavailable", server.name() + " was changed or removed.");
    }
    if (fetching == null || (fetching.isDone() && !isFresh(latest))) {
      fetching = fetcher.submit(this::fetch);
    }
    return fetching;
  }

  private Listing fetch() throws InterruptedException {
    var before = latest.tools();
    long seen = changedAt.get();
    Instant began = clock.instant();
    Listing listing;
    try {
      var tools = ToolSpecs.of(server, readPages(began.plus(PATIENCE)));
      Instant expires = clock.instant().plus(FRESH_FOR);
      listing =
          new Listing(tools.equals(before) ? before : tools, null, expires, seen, Instant.MIN);
    } catch (McpFailure e) {
      // A server that hangs is left alone for longer, or turns would spend most of their time on
      // it. A sign-in may come at any moment, and through any process.
      var wasted = Duration.between(began, clock.instant());
      var retry = clock.instant().plus(DOWN_FOR).plus(wasted.multipliedBy(4));
      boolean waitsForPerson = e.kind() == McpFailure.Kind.CONSENT_NEEDED;
      boolean hung = !waitsForPerson && wasted.compareTo(DOWN_FOR) > 0;
      listing =
          new Listing(
              before,
              e,
              waitsForPerson ? Instant.MIN : retry,
              changedAt.get(),
              hung ? retry.plus(DOUBTED_FOR) : Instant.MIN);
    }
    latest = listing;
    return listing;
  }

  private Collection<McpSchema.Tool> readPages(Instant deadline)
      throws McpFailure, InterruptedException {
    var tools = new LinkedHashMap<String, McpSchema.Tool>();
    String cursor = null;
    for (int pages = 0; pages < MAX_PAGES; pages++) {
      // The specification makes the empty cursor one like any other, but some servers mean the end.
      boolean mayBeOver = "".equals(cursor);
      McpSchema.ListToolsResult page;
      try {
        page = client.page(cursor);
      } catch (McpFailure e) {
        if (mayBeOver && e.kind() == McpFailure.Kind.REFUSED) {
          return tools.values();
        }
        throw e;
      }
      int known = tools.size();
      page.tools().forEach(tool -> tools.putIfAbsent(tool.name(), tool));
      if (tools.size() > MAX_TOOLS) {
        break;
      }
      cursor = page.nextCursor();
      if (cursor == null || (mayBeOver && tools.size() == known)) {
        return tools.values();
      }
      if (clock.instant().isAfter(deadline)) {
        throw new McpFailure(
            McpFailure.Kind.FAILED,
            "The MCP server %s took more than a minute to list its tools."
                .formatted(server.name()));
      }
    }
    throw new McpFailure(
        McpFailure.Kind.FAILED,
        "The MCP server %s lists more than %d tools or %d pages."
            .formatted(server.name(), MAX_TOOLS, MAX_PAGES));
  }
}
