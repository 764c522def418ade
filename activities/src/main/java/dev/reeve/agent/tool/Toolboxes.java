package dev.reeve.agent.tool;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.mcp.McpTool;
import dev.reeve.resource.model.ToolSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Gathers a role's tools, compiling each schema once. */
public final class Toolboxes {
  private final Map<String, Toolbox.Checked> builtIn = new LinkedHashMap<>();
  private final McpServers servers;
  private final LoadingCache<List<McpTool>, List<Toolbox.Checked>> listings;

  public Toolboxes(List<Tool> builtInTools, McpServers servers) {
    this.servers = servers;
    builtInTools.forEach(tool -> builtIn.put(tool.spec().name(), new Toolbox.Checked(tool)));
    listings =
        Caffeine.newBuilder()
            .weakKeys()
            .build(
                listing ->
                    listing.stream()
                        .map(tool -> new Toolbox.Checked(new McpServerTool(servers, tool)))
                        .toList());
  }

  /** A server that is down costs its tools and a notice, not the turn. */
  public Toolbox open(ToolContext context, Consumer<String> notices) throws InterruptedException {
    Role role = context.role();
    Map<String, Toolbox.Checked> known = new HashMap<>(builtIn);
    List<ToolSpec> offered = new ArrayList<>();
    builtIn.values().stream()
        .map(Toolbox.Checked::tool)
        .filter(tool -> role.hasTool(tool.spec().name()) && tool.isOffered(context))
        .forEach(tool -> offered.add(tool.spec()));
    for (String server : role.mcp()) {
      try {
        for (Toolbox.Checked checked : listings.get(servers.tools(server))) {
          if (known.putIfAbsent(checked.tool().spec().name(), checked) == null) {
            offered.add(checked.tool().spec());
          }
        }
      } catch (Failure down) {
        notices.accept("The tools of " + server + " are left out. " + down.getMessage());
      }
    }
    return new Toolbox(known, List.copyOf(offered));
  }
}
