package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.Resources;
import dev.reeve.base.db.Page;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.Sessions;
import dev.reeve.resource.brain.Role;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.security.SecurityRequirements;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Status")
final class StatusRoutes {
  static final String HEALTH = "/healthz";

  record Health(String status, int protocolVersion) {}

  record ProviderStatus(String name, @Nullable String apiKeyEnv, boolean ready) {}

  record SessionCounts(int running, int waiting) {}

  record ServerStatus(
      String version,
      long pid,
      String home,
      Instant startedAt,
      String temporal,
      @Nullable String temporalUi,
      String temporalNamespace,
      List<ProviderStatus> providers,
      SessionCounts sessions,
      int pendingApprovals,
      @Nullable Instant pausedSince,
      @Nullable String telegram) {}

  record RoleStatus(
      String name,
      @Nullable String runtime,
      Role.@Nullable Profile profile,
      @Nullable List<String> tools,
      @Nullable List<String> mcp,
      @Nullable String error) {}

  private final Reeve reeve;
  private final Resources resources;
  private final ApiSettings settings;
  private final Instant startedAt = Instant.now();

  StatusRoutes(Reeve reeve, ApiSettings settings) {
    this.reeve = reeve;
    this.settings = settings;
    resources = reeve.resources();
  }

  @GetMapping(HEALTH)
  @SecurityRequirements
  @Operation(summary = "Answers once a turn can be taken")
  Health getHealth() {
    if (!reeve.connections().database().answersWithin(Duration.ofSeconds(5))) {
      throw Failure.unavailable("database_unavailable", "PostgreSQL cannot be reached.");
    }
    return new Health("ok", 1);
  }

  @GetMapping(ApiConfiguration.V1 + "/status")
  @Operation(summary = "Show the server, its providers and its load")
  ServerStatus getStatus() {
    Sessions sessions = reeve.records().sessions();
    return new ServerStatus(
        settings.version(),
        ProcessHandle.current().pid(),
        resources.site().home().toString(),
        startedAt,
        settings.temporal().get(),
        settings.temporalUi().get(),
        reeve.connections().temporal().getOptions().getNamespace(),
        resources.config().providers().values().stream()
            .map(provider ->
                new ProviderStatus(
                    provider.name(), provider.apiKeyEnv(), resources.models().ready(provider)))
            .toList(),
        new SessionCounts(
            sessions.count(Session.Status.RUNNING), sessions.count(Session.Status.WAITING)),
        reeve.records().cards().countPending(),
        reeve.records().pause().since().orElse(null),
        reeve.telegram().condition());
  }

  @GetMapping(ApiConfiguration.V1 + "/roles")
  @Operation(summary = "List the brain's roles")
  Page<RoleStatus> listRoles() {
    return new Page<>(resources.brain().roleNames().stream().map(this::describe).toList(), null);
  }

  @GetMapping(ApiConfiguration.V1 + "/roles/{name}")
  @Operation(summary = "Show a role, or why it cannot take a turn")
  RoleStatus getRole(@PathVariable String name) {
    if (!resources.brain().roleNames().contains(name)) {
      throw Failure.notFound("role_not_found", "There is no role " + name + ".");
    }
    return describe(name);
  }

  private RoleStatus describe(String name) {
    Role role;
    try {
      role = resources.brain().role(name);
    } catch (Failure unreadable) {
      return new RoleStatus(name, null, null, null, null, unreadable.getMessage());
    }
    try {
      return new RoleStatus(
          name,
          resources.usableRuntime(role).toString(),
          role.profile(),
          role.tools(),
          role.mcp(),
          null);
    } catch (Failure unusable) {
      String runtime = role.runtime() == null ? null : role.runtime().toString();
      return new RoleStatus(
          name, runtime, role.profile(), role.tools(), role.mcp(), unusable.getMessage());
    }
  }
}
