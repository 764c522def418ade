package dev.reeve.govern.policy;

import dev.reeve.record.action.Action;
import dev.reeve.record.action.Capability;
import dev.reeve.record.action.Reach;
import dev.reeve.resource.brain.HostPattern;
import dev.reeve.resource.brain.Role;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** All that a role may ever do, as its tools, MCP servers and network say. */
final class Envelope implements Restriction {
  private final Role role;
  private final List<String> tools;
  private final List<String> servers;
  private final Reach network;
  private final boolean unrestricted;
  private final List<HostPattern> hosts;
  private final Set<Capability> capabilities = EnumSet.noneOf(Capability.class);

  Envelope(Role role) {
    this.role = role;
    tools = role.tools();
    servers = role.mcp();
    network = role.network();
    unrestricted = network instanceof Reach.Unrestricted;
    hosts = named(network);
    grant(tools.contains("shell"), Capability.START_PROCESS);
    grant(tools.contains("read_file") || tools.contains("edit_file"), Capability.READ_FILES);
    grant(tools.contains("write_file") || tools.contains("edit_file"), Capability.WRITE_FILES);
    grant(tools.stream().anyMatch(Role.TELEGRAM_TOOLS::contains), Capability.READ_TELEGRAM);
    grant(!servers.isEmpty(), Capability.CALL_MCP);
    grant(!(network instanceof Reach.None), Capability.NETWORK_EGRESS);
    grant(!role.secrets().isEmpty(), Capability.USE_SECRET);
    grant(tools.contains("open_pull_request"), Capability.OPEN_PULL_REQUEST);
    grant(tools.contains("spawn_child"), Capability.SPAWN_CHILD);
  }

  @Override
  public Optional<String> refusal(Action action) {
    if ((action instanceof Action.McpCall || Role.BUILT_IN_TOOLS.contains(action.tool()))
        && !role.focus().includes(action.tool())) {
      return lacks("the tool " + action.tool(), "focus");
    }
    if (action instanceof Action.OnFile file && role.focus().hides(file.path())) {
      return lacks("this skill", "focus");
    }
    if (Role.BUILT_IN_TOOLS.contains(action.tool()) && !tools.contains(action.tool())) {
      return lacks("the tool " + action.tool(), "tools");
    }
    if (action instanceof Action.McpCall call && !servers.contains(call.server())) {
      return lacks("the MCP server " + call.server(), "mcp");
    }
    if (action instanceof Action.Connection connection && !reaches(connection)) {
      return lacks("access to " + connection.host() + ":" + connection.port(), "network");
    }
    if (action instanceof Action.Command command && !contains(command.reach())) {
      return lacks("the network access that this command asks for", "network");
    }
    for (Capability needed : action.capabilities()) {
      if (!capabilities.contains(needed)) {
        return lacks(
            "the capability to " + needed.name().toLowerCase(Locale.ROOT).replace('_', ' '),
            "tools");
      }
    }
    return Optional.empty();
  }

  List<Capability> capabilities() {
    return List.copyOf(capabilities);
  }

  boolean lists(Action.Connection connection) {
    return hosts.stream().anyMatch(host -> host.matches(connection.host(), connection.port()));
  }

  /** Whether an address is private is known only once it is resolved, so the proxy checks that. */
  private boolean reaches(Action.Connection connection) {
    return (unrestricted || network instanceof Reach.Asking || lists(connection))
        && role.secretsFor(connection.host(), connection.port()).containsAll(connection.secrets());
  }

  /** Naming a host opens its private addresses, which {@code unrestricted} alone does not. */
  boolean contains(Reach reach) {
    return reach.equals(network)
        || ((unrestricted || reach instanceof Reach.None || reach instanceof Reach.Hosts)
            && named(reach).stream()
                .allMatch(wanted -> hosts.stream().anyMatch(host -> host.covers(wanted))));
  }

  private void grant(boolean granted, Capability capability) {
    if (granted) {
      capabilities.add(capability);
    }
  }

  private Optional<String> lacks(String what, String key) {
    return Optional.of(
        "The role "
            + role.name()
            + " does not have "
            + what
            + ". See \""
            + key
            + "\" in its file.");
  }

  private static List<HostPattern> named(Reach reach) {
    return reach.listed().stream().map(HostPattern::parse).toList();
  }
}
