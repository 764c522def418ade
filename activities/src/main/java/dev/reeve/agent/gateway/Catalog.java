package dev.reeve.agent.gateway;

import dev.reeve.resource.model.ToolSpec;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The gateway's tools, as the MCP servers that a CLI is told of. Each of the role's servers keeps
 * its name, so that a model knows a tool by much the same name in every harness.
 *
 * @param servers each server's tools, by their names within it
 */
public record Catalog(SortedMap<String, SortedMap<String, ToolSpec>> servers) {
  /** The server that has Reeve's own tools. */
  public static final String HOST = "reeve";

  private static final String PREFIX = "mcp__";
  private static final String SEPARATOR = "__";

  /** The offered tools, less those that the CLI has its own for. */
  public static Catalog of(List<ToolSpec> offered, Set<String> own) {
    SortedMap<String, SortedMap<String, ToolSpec>> servers = new TreeMap<>();
    for (ToolSpec tool : offered) {
      String name = tool.name();
      if (!own.contains(name)) {
        int split = name.startsWith(PREFIX) ? name.indexOf(SEPARATOR, PREFIX.length()) : -1;
        String server = split < 0 ? HOST : name.substring(PREFIX.length(), split);
        servers
            .computeIfAbsent(server, _ -> new TreeMap<>())
            .putIfAbsent(split < 0 ? name : name.substring(split + SEPARATOR.length()), tool);
      }
    }
    return new Catalog(Collections.unmodifiableSortedMap(servers));
  }

  /** The name under which the journal and a role's rules know a server's tool, offered or not. */
  public String nameOf(String server, String tool) {
    return Optional.ofNullable(toolsOf(server).get(tool))
        .map(ToolSpec::name)
        .orElse(server.equals(HOST) ? tool : PREFIX + server + SEPARATOR + tool);
  }

  Map<String, ToolSpec> toolsOf(String server) {
    return servers.getOrDefault(server, Collections.emptySortedMap());
  }
}
