package dev.reeve.govern.gate;

import java.util.List;

/**
 * Where a workspace's package managers are configured to fetch from.
 *
 * @param needed whether the workspace declares dependencies, so that a build will want them
 */
public record Registries(List<Endpoint> endpoints, boolean needed) {
  public static final Registries NONE = new Registries(List.of(), false);

  /** The host is in lower case, without brackets or a final dot. */
  public record Endpoint(String host, int port) {}
}
