package dev.reeve.sandbox;

import java.io.IOException;
import java.net.URI;
import java.util.Set;

/**
 * A jail whose program starts an agent's commands itself. Its standard input and output are a
 * socket, which those commands cannot reopen through {@code /proc} as they could a pipe.
 */
public interface ResidentJail extends JailedProcess {
  /** Where the jail finds its {@link HostService}. The address is never proxied. */
  URI HOST_ORIGIN = URI.create("http://127.0.0.2:31279");

  /** Calls a server on the jail's loopback. It also fails while nothing listens there. */
  JailRequest.Reply request(JailRequest request) throws IOException;

  /**
   * Whether it still stands as a new jail of this spec would. The host can undo a mount, by
   * replacing the file under it. The command and the network are not compared.
   */
  boolean fits(JailSpec spec);

  /** Removes what the end of a jail removes. For after each command. */
  void tidy();

  /** The ids of its processes, as the jail numbers them. */
  Set<String> processes() throws IOException;
}
