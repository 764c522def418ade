package dev.reeve.resource.mcp;

import dev.reeve.base.config.McpServer;
import dev.reeve.sandbox.JailedProcess;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Starts stdio servers, each in a jail that it shares with nothing. */
public interface LocalServers {
  /**
   * A server's process.
   *
   * @param refusals the connections that it was refused, in words, or nothing
   */
  record Running(JailedProcess process, Supplier<String> refusals) {}

  /**
   * Fails with a {@code Failure}.
   *
   * @param directory for its own files
   */
  Running start(String name, McpServer.Local program, McpServer.Values values, Path directory)
      throws InterruptedException;
}
