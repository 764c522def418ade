package dev.reeve.api;

import dev.reeve.assembly.Records;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.govern.policy.Policy;
import dev.reeve.record.access.Bearer;
import dev.reeve.record.access.Level;
import dev.reeve.record.approval.Answer;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.Grant;
import dev.reeve.record.approval.Scope;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Approvals")
final class ApprovalRoutes {
  record NewDecision(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) Answer.@Nullable Choice decision,
      @Nullable String reason,
      @Nullable Scope scope,
      @Nullable String prefix,
      @Nullable Integer version) {}

  private static final int LONGEST_PREFIX = 500;
  private static final int LONGEST_REASON = 4_000;

  private final Records records;

  ApprovalRoutes(Reeve reeve) {
    records = reeve.records();
  }

  @GetMapping("/approvals")
  @Operation(summary = "List cards, newest first")
  Page<Approval> listApprovals(
      @RequestParam(required = false) Approval.@Nullable Status status,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return records.cards().list(status, Paging.of(cursor, limit));
  }

  @GetMapping("/approvals/{id}")
  @Operation(summary = "Show a card")
  Approval getApproval(@PathVariable String id) {
    return records.cards().get(id);
  }

  @PostMapping("/approvals/{id}/decision")
  @Operation(summary = "Approve or deny")
  Approval decide(
      @PathVariable String id,
      @RequestBody NewDecision body,
      @RequestAttribute(Doorkeeper.BEARER) Bearer bearer) {
    if (body.scope() == Scope.PROJECT || body.scope() == Scope.ALWAYS) {
      LevelCheck.require(bearer, Level.OPERATOR, "A grant beyond one session");
    }
    String reason =
        body.reason() == null || body.reason().isBlank()
            ? null
            : Fields.text("reason", body.reason(), LONGEST_REASON);
    String prefix = Fields.text("prefix", body.prefix(), LONGEST_PREFIX);
    if (prefix != null) {
      Policy.checkPrefix(prefix);
    }
    return records
        .decisions()
        .decide(
            id,
            new Answer(
                Fields.required("decision", body.decision()),
                body.scope(),
                prefix,
                reason,
                body.version(),
                bearer.name()));
  }

  @GetMapping("/grants")
  @Operation(summary = "List standing approvals, newest first")
  Page<Grant> listGrants(
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return records.grants().list(Paging.of(cursor, limit));
  }

  @DeleteMapping("/grants/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Revoke a standing approval")
  void revokeGrant(@PathVariable String id) {
    records.grants().revoke(id);
  }
}
