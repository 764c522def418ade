package dev.reeve.sandbox;

import java.util.List;

/** Entries of the form {@code host} or {@code *.domain}, each with an optional port. */
final class HostList {
  private static final int ANY_PORT = 0;

  private final List<Endpoint> entries;

  HostList(List<String> entries) {
    this.entries = entries.stream().map(HostList::parse).toList();
  }

  private static Endpoint parse(String entry) {
    return Endpoint.parse(entry, ANY_PORT)
        .or(() -> Endpoint.parse("[" + entry + "]", ANY_PORT))
        .orElseThrow(() -> new SandboxException("'" + entry + "' is not a host or host:port."));
  }

  /** Whether an entry spells out this very host. A wildcard is not a name. */
  boolean names(Endpoint target) {
    return entries.stream()
        .anyMatch(entry -> coversPort(entry, target) && entry.host().equals(target.host()));
  }

  boolean matches(Endpoint target) {
    return names(target)
        || entries.stream()
            .filter(entry -> coversPort(entry, target) && entry.host().startsWith("*."))
            .anyMatch(entry -> target.host().endsWith(entry.host().substring(1)));
  }

  boolean mentions(String host) {
    return entries.stream().anyMatch(entry -> entry.host().equals(host));
  }

  private static boolean coversPort(Endpoint entry, Endpoint target) {
    return entry.port() == ANY_PORT || entry.port() == target.port();
  }
}
