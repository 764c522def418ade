package dev.reeve.agent.tool;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.reeve.agent.context.Skills;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.journal.CallState;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.resource.brain.Focus;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.mcp.McpTool;
import dev.reeve.resource.model.ToolSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Gathers a role's tools, compiling each schema once. */
public final class Toolboxes {
  private static final Duration RETRY_EVERY = Duration.ofSeconds(10);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private final Map<String, Toolbox.Checked> builtIn = new LinkedHashMap<>();
  private final McpServers servers;
  private final LoadingCache<List<McpTool>, List<Toolbox.Checked>> listings;

  public Toolboxes(List<Tool> builtInTools, McpServers servers) {
    this.servers = servers;
    builtInTools.forEach(tool -> builtIn.put(tool.spec().name(), new Toolbox.Checked(tool)));
    listings =
        Caffeine.newBuilder()
            .weakKeys()
            .build(listing ->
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
    Map<String, Failure> missing = new LinkedHashMap<>();
    servers.prefetch(role.mcp());
    for (String server : role.mcp()) {
      try {
        for (Toolbox.Checked checked : listings.get(servers.tools(server))) {
          String name = checked.tool().spec().name();
          if (known.putIfAbsent(name, checked) == null && role.focus().includes(name)) {
            offered.add(checked.tool().spec());
          }
        }
      } catch (Failure down) {
        missing.put(server, down);
        notices.accept("The tools of " + server + " are left out. " + down.getMessage());
      }
    }
    if (missing.isEmpty() && !role.focus().equals(Focus.EVERYTHING)) {
      List<String> names = new ArrayList<>(known.keySet());
      names.addAll(Skills.names(role, context.workplace()));
      for (String pattern : role.focus().unmatchedBy(names)) {
        notices.accept(
            "The role's focus names %s, which is no tool and no skill's folder. %s"
                .formatted(
                    pattern,
                    Suggestion.nearest(pattern, names)
                        .map(it -> "Did you mean " + it + "?")
                        .orElse(""))
                .strip());
      }
    }
    return new Toolbox(known, List.copyOf(offered), missing);
  }

  /** Between steps: takes up changed lists, and tries the servers that were down again. */
  public Toolbox refresh(Toolbox toolbox, ToolContext context) throws InterruptedException {
    return toolbox.isWorthReopening(RETRY_EVERY)
            || servers.haveChangedSince(toolbox.openedAt(), context.role().mcp())
        ? open(context, _ -> {})
        : toolbox;
  }

  /** Waits a while for the server of a call that has waited for a person, perhaps for days. */
  public Toolbox awaitServerOf(ToolCall call, CallState state, Toolbox toolbox, ToolContext context)
      throws InterruptedException {
    boolean waited =
        (state instanceof CallState.Answered answered && answered.isApproved())
            || (state instanceof CallState.Started started && started.suspended());
    Toolbox latest = toolbox;
    for (long began = System.nanoTime();
        waited && latest.isServerDown(call) && System.nanoTime() - began < PATIENCE.toNanos(); ) {
      Thread.sleep(Duration.ofSeconds(1));
      latest = open(context, _ -> {});
    }
    return latest;
  }
}
