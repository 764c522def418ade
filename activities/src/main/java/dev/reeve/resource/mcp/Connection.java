package dev.reeve.resource.mcp;

import com.google.common.collect.Comparators;
import dev.reeve.base.config.McpServer;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.ActionResult;
import dev.reeve.resource.oauth.Tokens;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/** All that this process has of one server. */
final class Connection implements AutoCloseable {
  /** Turns wait for the handshake and the tool list, so these get less time than a tool may. */
  private static final Duration HOUSEKEEPING = Duration.ofSeconds(15);

  /** A local server may have to install itself first. */
  private static final Duration STARTING = Duration.ofSeconds(40);

  private final McpServer server;
  private final AtomicLong changedAt = new AtomicLong(System.nanoTime());
  private final Wire wire;
  private final ToolClient client;
  private final ToolList tools;

  Connection(McpServer server, Function<Unasked, Wire> wiring, InstantSource clock) {
    var unasked = new Unasked(server.elicitation(), this::forgetTools);
    Duration page = Comparators.min(server.timeout(), HOUSEKEEPING);
    this.server = server;
    wire = wiring.apply(unasked);
    var sessions =
        new Sessions(wire, unasked, server.place() instanceof McpServer.Local ? STARTING : page);
    client =
        new ToolClient(wire, sessions, unasked, new ToolClient.Timeouts(server.timeout(), page));
    tools = new ToolList(server, client, changedAt, clock);
  }

  boolean isTo(McpServer other) {
    return server.equals(other);
  }

  List<McpTool> tools() throws InterruptedException {
    return tools.get();
  }

  void prefetchTools() {
    tools.prefetch();
  }

  void forgetTools() {
    changedAt.set(System.nanoTime());
  }

  boolean hasChangedSince(long nanos) {
    return changedAt.get() - nanos > 0;
  }

  ActionResult call(McpTool tool, JsonNode arguments, Path attachments)
      throws InterruptedException {
    try {
      var result = client.call(tool.name(), tool.forServer(arguments));
      return new ToolResults(attachments, wire.redaction()).of(result);
    } catch (McpFailure e) {
      return switch (e.kind()) {
        case UNANSWERED -> ActionResult.unknown(e.getMessage());
        case CONSENT_NEEDED -> throw Failure.conflict(Tokens.CONSENT_NEEDED, e.getMessage());
        case FAILED, REFUSED, SESSION_EXPIRED -> ActionResult.error("Error: " + e.getMessage());
      };
    }
  }

  @Override
  public void close() {
    tools.close();
    wire.close();
  }
}
