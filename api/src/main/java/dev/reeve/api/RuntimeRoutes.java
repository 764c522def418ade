package dev.reeve.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.config.RuntimeChain;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.db.Page;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.breaker.Breakers;
import dev.reeve.resource.breaker.Opening;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Runtimes")
final class RuntimeRoutes {
  record RuntimeStatus(
      String runtime,
      @JsonInclude(JsonInclude.Include.ALWAYS) @Nullable Instant openUntil,
      @Nullable String reason,
      List<String> roles) {}

  record RuntimeReset(@Nullable String runtime) {}

  private final Reeve reeve;
  private final Breakers breakers;

  RuntimeRoutes(Reeve reeve) {
    this.reeve = reeve;
    breakers = reeve.records().breakers();
  }

  @GetMapping("/runtimes")
  @Operation(summary = "List the runtimes that roles name or that were used, with their breakers")
  Page<RuntimeStatus> listRuntimes() {
    return new Page<>(rolesByRuntime().entrySet().stream().map(this::status).toList(), null);
  }

  @PostMapping("/runtimes/reset")
  @Operation(summary = "Close one runtime's breaker, or all of them, and wake the turns that sleep")
  Page<RuntimeStatus> resetRuntimes(@RequestBody RuntimeReset body) {
    Map<String, List<String>> chosen = rolesByRuntime();
    String named = body.runtime();
    if (named != null) {
      if (!chosen.containsKey(named)) {
        throw Failure.notFound(
            "runtime_not_found",
            "There is no such runtime. " + Suggestion.among(named, chosen.keySet()));
      }
      chosen.keySet().retainAll(List.of(named));
    }
    reeve.releases().resetBreakers(chosen.keySet().stream().map(RuntimeRoutes::link).toList());
    return new Page<>(chosen.entrySet().stream().map(this::status).toList(), null);
  }

  private RuntimeStatus status(Map.Entry<String, List<String>> runtime) {
    Optional<Opening> opening = breakers.of(link(runtime.getKey())).opening();
    return new RuntimeStatus(
        runtime.getKey(),
        opening.map(Opening::until).orElse(null),
        opening.map(Opening::reason).orElse(null),
        runtime.getValue());
  }

  private Map<String, List<String>> rolesByRuntime() {
    Map<String, List<String>> roles = new TreeMap<>();
    breakers.known().forEach(runtime -> roles.put(runtime, new ArrayList<>()));
    for (String role : reeve.resources().brain().roleNames()) {
      for (RuntimeChain.Link runtime : runtimesOf(role)) {
        roles.computeIfAbsent(runtime.toString(), _ -> new ArrayList<>()).add(role);
      }
    }
    return roles;
  }

  /** What is wrong with a role is for the list of roles to say. */
  private List<RuntimeChain.Link> runtimesOf(String role) {
    try {
      return reeve
          .resources()
          .runtimeChoice()
          .of(reeve.resources().brain().role(role), null)
          .links();
    } catch (Failure unusable) {
      return List.of();
    }
  }

  private static RuntimeChain.Link link(String runtime) {
    return RuntimeChain.parse(runtime).first();
  }
}
