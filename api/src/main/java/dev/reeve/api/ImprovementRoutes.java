package dev.reeve.api;

import dev.reeve.assembly.ImprovementFeature;
import dev.reeve.assembly.Reeve;
import dev.reeve.automation.improve.Improvement;
import dev.reeve.automation.improve.Intake;
import dev.reeve.automation.improve.Wish;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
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

@RestController
@RequestMapping(ApiConfiguration.V1 + "/improvements")
@Tag(name = "Improvements")
final class ImprovementRoutes {
  private static final int LONGEST_NAME = 256;

  private final ImprovementFeature feature;

  ImprovementRoutes(Reeve reeve) {
    feature = reeve.improvement();
  }

  @PostMapping
  @ResponseStatus(HttpStatus.ACCEPTED)
  @Operation(summary = "Start an improvement from evidence, or judge a branch or commit")
  Improvement startImprovement(
      @RequestBody Wish wish,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key)
      throws InterruptedException {
    var _ = Fields.text("goal", wish.goal(), Intake.LONGEST_GOAL);
    var _ = Fields.text("project", wish.project(), LONGEST_NAME);
    var _ = Fields.text("role", wish.role(), LONGEST_NAME);
    var _ = Fields.text("scenario", wish.scenario(), LONGEST_NAME);
    var _ = Fields.text("benchmark", wish.benchmark(), LONGEST_NAME);
    for (String id : wish.evidence()) {
      var _ = Fields.required("evidence", Fields.text("evidence", id, LONGEST_NAME));
    }
    String given = Fields.text("Idempotency-Key", key, LONGEST_NAME);
    return feature.intake().start(wish, "api", given == null ? null : "api " + given);
  }

  @GetMapping
  @Operation(summary = "List the improvements, newest first")
  Page<Improvement> listImprovements(
      @RequestParam(required = false) @Nullable String project,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return feature
        .course()
        .improvements()
        .list(Fields.text("project", project, LONGEST_NAME), Paging.of(cursor, limit));
  }

  @GetMapping("/{id}")
  @Operation(summary = "Show an improvement")
  Improvement getImprovement(@PathVariable String id) {
    return feature.course().improvements().get(id);
  }

  @PostMapping("/{id}/cancel")
  @Operation(summary = "Stop an improvement's children and trials, and withdraw its card")
  Improvement cancelImprovement(@PathVariable String id) throws InterruptedException {
    return feature.course().cancel(id);
  }
}
