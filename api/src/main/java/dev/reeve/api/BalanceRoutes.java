package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.budget.Balances;
import dev.reeve.resource.brain.Brain;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Budgets")
final class BalanceRoutes {
  record RoleBudget(String role, List<Balances.Line> limits, @Nullable String error) {}

  private final Brain brain;
  private final Balances balances;

  BalanceRoutes(Reeve reeve) {
    brain = reeve.resources().brain();
    balances = new Balances(reeve.connections().database(), reeve.records().budgets());
  }

  @GetMapping(ApiConfiguration.V1 + "/budgets")
  @Operation(summary = "List each role's limits, with what it has spent today and in all")
  Page<RoleBudget> listBudgets(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    Page<String> roles = Paging.of(cursor, limit).slice(List.copyOf(brain.roleNames()));
    return new Page<>(roles.items().stream().map(this::budgetOf).toList(), roles.next());
  }

  private RoleBudget budgetOf(String role) {
    try {
      return new RoleBudget(role, balances.of(role, brain.role(role).budget()), null);
    } catch (Failure unreadable) {
      return new RoleBudget(role, List.of(), unreadable.getMessage());
    }
  }
}
