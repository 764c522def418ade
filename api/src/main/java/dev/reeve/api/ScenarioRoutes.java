package dev.reeve.api;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.ScenariosFeature;
import dev.reeve.automation.scenario.Run;
import dev.reeve.automation.scenario.Scenarios;
import dev.reeve.automation.scenario.Start;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.json.Json;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Scenarios")
final class ScenarioRoutes {
  record Draft(
      @Nullable String name,
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String source) {}

  record NewRun(
      @Schema(implementation = Map.class) @Nullable JsonNode inputs,
      @Nullable String project,
      @Nullable Boolean worktree,
      @Nullable String revision) {}

  private static final int LONGEST_NAME = 200;

  private final ScenariosFeature scenarios;

  ScenarioRoutes(Reeve reeve) {
    scenarios = reeve.scenarios();
  }

  @GetMapping("/scenarios")
  @Operation(summary = "List the brain's scenarios, each with what is wrong with it")
  Page<Scenarios.Listed> listScenarios(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return Paging.of(cursor, limit).slice(scenarios.catalog().list());
  }

  @GetMapping("/scenario-schema")
  @Operation(summary = "The JSON Schema of a scenario's file")
  JsonNode getScenarioSchema() {
    return Scenarios.schema();
  }

  @PostMapping("/scenario-checks")
  @Operation(summary = "Check a scenario's text against the brain, and store nothing")
  Scenarios.Listed checkScenario(@RequestBody Draft body) {
    return scenarios
        .catalog()
        .inspect(
            requireNonNullElse(body.name(), "draft"), Fields.required("source", body.source()));
  }

  @PostMapping("/scenarios/{name}/runs")
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Start a run")
  Run startRun(
      @PathVariable String name,
      @RequestBody NewRun body,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key) {
    String checked = Fields.text("Idempotency-Key", key, LONGEST_NAME);
    return scenarios
        .runs()
        .start(
            new Start(
                name,
                null,
                body.inputs() == null || body.inputs().isNull()
                    ? Json.MAPPER.createObjectNode()
                    : body.inputs(),
                Fields.text("project", body.project(), LONGEST_NAME),
                body.worktree(),
                body.revision(),
                "api",
                // Triggers and plans have keys of their own, which no client's may take.
                checked == null ? null : "api " + checked));
  }
}
