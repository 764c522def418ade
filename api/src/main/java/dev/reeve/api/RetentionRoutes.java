package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.RetentionFeature;
import dev.reeve.automation.upkeep.Pruning;
import dev.reeve.base.config.RetentionSettings;
import dev.reeve.base.config.TextFile;
import dev.reeve.base.config.YamlValue;
import dev.reeve.base.db.Page;
import dev.reeve.base.json.Json;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1 + "/retention")
@Tag(name = "Retention")
final class RetentionRoutes {
  /** The ages are written as in reeve.yaml, and replace those. */
  record PruneRequest(@Nullable Map<String, String> olderThan, @Nullable Boolean dryRun) {}

  private final RetentionFeature retention;
  private final RetentionSettings configured;

  RetentionRoutes(Reeve reeve) {
    retention = new RetentionFeature(reeve);
    configured = reeve.resources().config().retention();
  }

  @GetMapping
  @Operation(summary = "Count what has outlived its retention")
  Page<Pruning.Pruned> getRetention() throws InterruptedException {
    return new Page<>(retention.prune(configured, true), null);
  }

  @PostMapping("/prune")
  @Operation(summary = "Delete what has outlived its retention, or the ages given")
  Page<Pruning.Pruned> prune(@RequestBody PruneRequest request) throws InterruptedException {
    String ages = Json.write(Objects.requireNonNullElse(request.olderThan(), Map.of()));
    YamlValue given = YamlValue.parse(new TextFile("olderThan", "invalid_request"), ages);
    return new Page<>(
        retention.prune(configured.with(given), Boolean.TRUE.equals(request.dryRun())), null);
  }
}
