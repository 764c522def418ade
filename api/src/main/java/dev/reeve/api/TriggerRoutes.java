package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.TriggersFeature;
import dev.reeve.automation.trigger.Firings;
import dev.reeve.automation.trigger.Triggers;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1 + "/triggers")
@Tag(name = "Triggers")
final class TriggerRoutes {
  private final TriggersFeature feature;

  TriggerRoutes(Reeve reeve) {
    feature = reeve.triggers();
  }

  @GetMapping
  @Operation(summary = "List the schedules and webhooks of the brain's scenarios")
  Page<Triggers.Listed> listTriggers(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return feature.triggers().list(Paging.of(cursor, limit));
  }

  @GetMapping("/{scenario}/{name}")
  @Operation(summary = "Show a trigger")
  Triggers.Listed getTrigger(@PathVariable String scenario, @PathVariable String name) {
    return feature.triggers().get(scenario, name);
  }

  @GetMapping("/{scenario}/{name}/firings")
  @Operation(summary = "List a trigger's ticks or deliveries, newest first")
  Page<Firings.Firing> listFirings(
      @PathVariable String scenario,
      @PathVariable String name,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return feature.firings().list(scenario, name, Paging.of(cursor, limit));
  }

  @PostMapping("/{scenario}/{name}/pause")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Pause a schedule")
  void pauseSchedule(@PathVariable String scenario, @PathVariable String name) {
    feature.triggers().pause(scenario, name);
  }

  @PostMapping("/{scenario}/{name}/resume")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "End a schedule's pause")
  void resumeSchedule(@PathVariable String scenario, @PathVariable String name) {
    feature.triggers().resume(scenario, name);
  }

  @PostMapping("/{scenario}/{name}/fire")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Have a schedule tick now")
  void fireSchedule(@PathVariable String scenario, @PathVariable String name) {
    feature.triggers().fire(scenario, name);
  }
}
