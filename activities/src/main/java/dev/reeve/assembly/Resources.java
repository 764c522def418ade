package dev.reeve.assembly;

import dev.reeve.agent.tool.Jails;
import dev.reeve.agent.turn.RuntimeChoice;
import dev.reeve.base.config.Config;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.http.Http;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.forge.Forges;
import dev.reeve.resource.login.Subscriptions;
import dev.reeve.resource.mcp.McpServers;
import dev.reeve.resource.model.Models;
import dev.reeve.resource.program.Programs;
import org.jspecify.annotations.Nullable;

/**
 * What turns use outside the stores. None of it needs a server, so it can be checked before any
 * starts.
 */
public record Resources(
    Site site,
    Config config,
    Http http,
    Models models,
    McpServers mcp,
    Brain brain,
    Jails jails,
    Programs programs)
    implements AutoCloseable {
  public static Resources at(Site site, Config config) {
    var http = new Http(site.environment());
    var host =
        new Jails.Host(
            site.home(),
            site.run(),
            site.brain(),
            site.tools(),
            site.environment(),
            site.ownPorts());
    var jails = new Jails(host, config.sandbox());
    return new Resources(
        site,
        config,
        http,
        new Models(
            config,
            site.environment(),
            http,
            new Subscriptions(site.home().resolve("logins"), site.environment())),
        new McpServers(config.mcp(), site.environment(), http),
        new Brain(site.brain(), config),
        jails,
        ProgramsFeature.programs(site, jails));
  }

  /** The runtime on which this role would start a turn now. Throws if it could not. */
  public RuntimeChain usableRuntime(Role role) {
    return usableRuntime(role, null);
  }

  /** The same in a session that may name a runtime of its own. */
  RuntimeChain usableRuntime(Role role, @Nullable String named) {
    return runtimeChoice().usable(role, named);
  }

  Forges forges() {
    return new Forges(
        new Forges.Host(site.tools().resolve("bin/git"), site.environment()),
        config.forges(),
        http);
  }

  public RuntimeChoice runtimeChoice() {
    return new RuntimeChoice(config, models, programs);
  }

  @Override
  public void close() {
    mcp.close();
    http.close();
  }
}
