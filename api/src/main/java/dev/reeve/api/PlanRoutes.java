package dev.reeve.api;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.assembly.PlannerFeature;
import dev.reeve.assembly.Reeve;
import dev.reeve.automation.planner.Plan;
import dev.reeve.automation.planner.Plans;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.record.session.Inbox;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1 + "/plans")
@Tag(name = "Plans")
final class PlanRoutes {
  record NewPlan(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String goal,
      @Nullable String project,
      boolean worktree,
      @Nullable String role,
      @Nullable String runtime) {}

  record PlanName(@Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String name) {}

  record SavedPlan(String scenario, String path) {}

  private static final int LONGEST_GOAL = 16_000;
  private static final int LONGEST_NAME = 256;

  private final PlannerFeature feature;

  PlanRoutes(Reeve reeve) {
    feature = reeve.planner();
  }

  @PostMapping
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Plan for a goal")
  Plan addPlan(
      @RequestBody NewPlan body,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key) {
    var goal =
        new Plans.Goal(
            Fields.required("goal", Fields.text("goal", body.goal(), LONGEST_GOAL)),
            Fields.text("project", body.project(), LONGEST_NAME),
            body.worktree(),
            requireNonNullElse(body.role(), Inbox.DEFAULT_ROLE),
            Fields.text("runtime", body.runtime(), 4 * LONGEST_NAME),
            null);
    return feature.planner().begin(goal, Fields.text("Idempotency-Key", key, LONGEST_NAME));
  }

  @GetMapping
  @Operation(summary = "List the plans, newest first")
  Page<Plan> listPlans(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return feature.plans().list(Paging.of(cursor, limit));
  }

  @GetMapping("/{id}")
  @Operation(summary = "Show a plan, with its blueprint so far")
  Plan getPlan(@PathVariable String id) {
    return feature.plans().get(id);
  }

  @PostMapping("/{id}/stop")
  @Operation(summary = "Give up a plan that is not approved")
  Plan stopPlan(@PathVariable String id) {
    return feature.plans().stop(id);
  }

  @DeleteMapping("/{id}")
  @Operation(summary = "Delete a closed plan, with its journal and cards")
  Plan deletePlan(@PathVariable String id) {
    Plan plan = feature.plans().get(id);
    feature.plans().delete(id);
    return plan;
  }

  @PostMapping("/{id}/scenario")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Save a finished plan in the brain as a scenario")
  SavedPlan savePlan(@PathVariable String id, @RequestBody PlanName body) {
    String name = Fields.required("name", body.name());
    return new SavedPlan(name, feature.pipelines().save(feature.plans().get(id), name).toString());
  }
}
