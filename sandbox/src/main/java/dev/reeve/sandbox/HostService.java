package dev.reeve.sandbox;

import java.io.IOException;

/** Something on the host that a jailed program calls over HTTP. Any thread may call it. */
public interface HostService {
  /** Answers one request. An exception closes the connection, leaving a stream unfinished. */
  void serve(HostExchange exchange) throws IOException;
}
