package dev.reeve.sandbox;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;

/** What a jail reaches through the egress proxy, its only way out. */
public sealed interface Network {
  /** No proxy at all. */
  record None() implements Network {}

  /** Only these entries: a name or {@code *.domain}, each with an optional {@code :port}. */
  record Allowlist(List<String> hosts, Hook hook) implements Network {}

  /** Every public address, and the private hosts that are named as in an {@link Allowlist}. */
  record Unrestricted(List<String> named, Hook hook) implements Network {}

  /** The caller's say in each connection. Any thread may call it. */
  interface Hook {
    /**
     * Asked first, before any name is resolved. An exception refuses the connection.
     *
     * @param host in lower case, without brackets or a final dot
     * @return the reason to refuse, if there is one
     */
    Optional<String> objection(String host, int port);

    /**
     * Whether a person has approved this private address of an unlisted host. It may wait for one.
     */
    default boolean vouchesFor(String host, int port, InetAddress address) {
      return false;
    }

    /**
     * The secrets for this host, if there are any. They are used only once a connection has been
     * allowed, and the proxy then takes nothing but HTTP on it.
     */
    default Optional<Interception> interception(String host, int port) {
      return Optional.empty();
    }

    /** Told of each refusal, the proxy's own included. */
    default void refused(String host, int port, String reason) {}
  }
}
