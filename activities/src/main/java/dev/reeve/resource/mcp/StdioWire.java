package dev.reeve.resource.mcp;

import static dev.reeve.resource.mcp.McpFailure.Kind.FAILED;
import static dev.reeve.resource.mcp.McpFailure.Kind.SESSION_EXPIRED;

import dev.reeve.base.failure.Failure;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A jailed program's standard streams. Its session is one run of it. */
final class StdioWire implements Wire {
  /** Starts the program. */
  interface Starter {
    LocalServers.Running start() throws InterruptedException;
  }

  private final Starter starter;
  private final Unasked unasked;
  private final Redaction redaction;
  private @Nullable StdioProcess process;
  private boolean closed;

  StdioWire(Starter starter, Unasked unasked, Redaction redaction) {
    this.starter = starter;
    this.unasked = unasked;
    this.redaction = redaction;
  }

  @Override
  public Answer request(Session session, Request request, Duration timeout)
      throws McpFailure, InterruptedException {
    StdioProcess running = processOf(session);
    return new Answer(running.request(request, timeout), running.id());
  }

  @Override
  public void send(Session session, Object message, Duration timeout)
      throws McpFailure, InterruptedException {
    processOf(session).write(message);
  }

  @Override
  public synchronized void watch(Session session, @Nullable Request subscription) {
    if (subscription != null && process != null) {
      process.write(subscription.message());
    }
  }

  @Override
  public Redaction redaction() {
    return redaction;
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (process != null) {
      process.close();
    }
  }

  /** A handshake gets a new run, since a server takes only one. */
  private synchronized StdioProcess processOf(Session session)
      throws McpFailure, InterruptedException {
    if (closed) {
      throw redaction.failure(FAILED, "was stopped", "");
    }
    if (session.id() == null) {
      if (process != null) {
        process.close();
      }
      try {
        process = new StdioProcess(starter.start(), unasked, redaction);
      } catch (Failure failure) {
        throw redaction.failure(FAILED, "could not be started", failure.getMessage());
      }
    } else if (process == null || !process.id().equals(session.id()) || process.hasEnded()) {
      throw redaction.failure(SESSION_EXPIRED, "has exited", "");
    }
    return process;
  }
}
