package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.budget.Budgets;
import dev.reeve.record.budget.Spending;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Budgets")
final class BudgetRoutes {
  record PauseStatus(boolean paused, @Nullable Instant since) {}

  private static final int MOST_DAYS = 3_650;

  private final Reeve reeve;

  BudgetRoutes(Reeve reeve) {
    this.reeve = reeve;
  }

  @GetMapping("/usage")
  @Operation(summary = "Add up what model calls used in the last UTC days, today included")
  Spending.Report getUsage(
      @RequestParam(defaultValue = "role") Spending.By by,
      @RequestParam(defaultValue = "7") int days) {
    if (days < 1 || days > MOST_DAYS) {
      throw Failure.invalid("invalid_request", "days must be from 1 to " + MOST_DAYS + ".");
    }
    Budgets budgets = reeve.records().budgets();
    return budgets.spending().report(by, budgets.today().minusDays(days - 1));
  }

  @GetMapping("/pause")
  @Operation(summary = "Show whether agents are paused")
  PauseStatus getPause() {
    Optional<Instant> since = reeve.records().pause().since();
    return new PauseStatus(since.isPresent(), since.orElse(null));
  }

  @PostMapping("/pause")
  @Operation(summary = "Hold every agent before its next model call or tool call")
  PauseStatus pauseAgents() {
    reeve.records().pause().hold();
    return getPause();
  }

  @PostMapping("/resume")
  @Operation(summary = "Release the agents that a pause holds")
  PauseStatus resumeAgents() {
    reeve.releases().resumeAgents();
    return getPause();
  }
}
