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
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Gathers a role's tools, compiling each schema once. */
public final class Toolboxes {
  private final Map<String, Toolbox.Checked> builtIn = new HashMap<>();
  private final McpServers servers;
  private final LoadingCache<List<McpTool>, List<Toolbox.Checked>> listings;

  public Toolboxes(BuiltInTools builtInTools, McpServers servers) {
    this.servers = servers;
    Role.BUILT_IN_TOOLS.forEach(
        name -> builtIn.put(name, new Toolbox.Checked(builtInTools.named(name))));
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
  public Toolbox open(Role role, Consumer<String> notices) throws InterruptedException {
    Map<String, Toolbox.Checked> known = new HashMap<>(builtIn);
    List<ToolSpec> offered = new ArrayList<>();
    role.tools()
        .forEach(name -> offered.add(Objects.requireNonNull(builtIn.get(name)).tool().spec()));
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
