package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.assembly.TemporalFeature;
import dev.reeve.record.access.Bearer;
import dev.reeve.record.approval.ApprovalCodes;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Approvals")
final class ApprovalCodeRoutes {
  record NewCode(@Nullable Integer version, @Nullable String reason) {}

  private static final int LONGEST_REASON = 4_000;

  private final Reeve reeve;

  ApprovalCodeRoutes(Reeve reeve) {
    this.reeve = reeve;
  }

  @PostMapping("/approvals/{id}/code")
  @Operation(summary = "Issue the one-time code with which a Temporal signal can approve a card")
  ApprovalCodes.Issued issueCode(
      @PathVariable String id,
      @RequestBody(required = false) @Nullable NewCode body,
      @RequestAttribute(Doorkeeper.BEARER) Bearer bearer) {
    return new TemporalFeature(reeve)
        .codes()
        .issue(
            reeve.records().cards().get(id),
            body == null ? null : body.version(),
            body == null ? null : Fields.text("reason", body.reason(), LONGEST_REASON),
            bearer.name() + ", through temporal",
            bearer.tokenId());
  }
}
