package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.control.conversation.TurnResult;
import dev.reeve.record.artifact.Artifact;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.session.Admission;
import dev.reeve.record.session.Disposition;
import dev.reeve.record.session.Receipt;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Submission;
import dev.reeve.record.session.Workstyle;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.NullNode;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Sessions")
final class SessionRoutes {
  record NewMessage(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String text,
      @Nullable String role,
      @Nullable String project,
      boolean worktree,
      boolean pullRequest,
      @Nullable String runtime,
      @Schema(type = "object", implementation = Object.class) @Nullable JsonNode outputSchema) {}

  record Acknowledgement(
      String messageId, int turn, Disposition disposition, @Nullable Admission admission) {}

  private static final int LONGEST_NAME = 255;
  private static final int LONGEST_RUNTIME = 2_000;

  private final Reeve reeve;

  SessionRoutes(Reeve reeve) {
    this.reeve = reeve;
  }

  @PostMapping("/sessions/{id}/messages")
  @Operation(summary = "Send a message, creating the session on first use")
  @ApiResponse(
      responseCode = "202",
      description = "It is stored",
      content = @Content(schema = @Schema(implementation = Acknowledgement.class)))
  @ApiResponse(
      responseCode = "200",
      description = "With wait: its turn ended or parked",
      content = @Content(schema = @Schema(implementation = TurnResult.class)))
  ResponseEntity<Object> sendMessage(
      @PathVariable String id,
      @RequestBody NewMessage body,
      @RequestParam(defaultValue = "false") boolean wait,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key,
      @RequestAttribute(HangUps.CLIENT_GONE) BooleanSupplier clientGone)
      throws InterruptedException {
    var message =
        new Submission(
            new SessionId(id),
            Fields.required("text", Fields.text("text", body.text(), Integer.MAX_VALUE)),
            Fields.text("role", body.role(), LONGEST_NAME),
            new Workstyle(
                Fields.text("project", body.project(), LONGEST_NAME),
                body.worktree() || body.pullRequest(),
                body.pullRequest()),
            Fields.text("Idempotency-Key", key, LONGEST_NAME),
            Fields.text("runtime", body.runtime(), LONGEST_RUNTIME),
            body.outputSchema() instanceof NullNode ? null : body.outputSchema());
    if (wait) {
      TurnResult result =
          reeve
              .results()
              .await(message.session(), () -> reeve.submissions().submit(message, clientGone));
      if (result.status() != TurnResult.Status.WAITING) {
        reeve.telegram().witnessed(message.session(), result.turn());
      }
      return ResponseEntity.ok(result);
    }
    Receipt receipt = reeve.submissions().submit(message, clientGone);
    return ResponseEntity.accepted()
        .body(
            new Acknowledgement(
                receipt.messageId(), receipt.turn(), receipt.disposition(), receipt.admission()));
  }

  @GetMapping("/sessions")
  @Operation(summary = "List or search sessions, newest first")
  Page<Session> listSessions(
      @RequestParam(required = false) Session.@Nullable Status status,
      @RequestParam(required = false) @Nullable String query,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return reeve
        .records()
        .sessions()
        .search(status, Fields.text("query", query, LONGEST_NAME), Paging.of(cursor, limit));
  }

  @GetMapping("/sessions/{id}")
  @Operation(summary = "Show a session")
  Session getSession(@PathVariable String id) {
    return reeve.records().sessions().get(new SessionId(id));
  }

  @PostMapping("/sessions/{id}/stop")
  @Operation(summary = "End the current turn, running or parked")
  Session stopSession(
      @PathVariable String id, @RequestParam(required = false) @Nullable Integer turn)
      throws InterruptedException {
    reeve.stops().stop(new SessionId(id), turn);
    return getSession(id);
  }

  @GetMapping("/sessions/{id}/artifacts")
  @Operation(summary = "List a session's artifacts, newest first")
  Page<Artifact> listArtifacts(
      @PathVariable String id,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return reeve
        .records()
        .artifacts()
        .list(new SessionId(getSession(id).id()).owner(), Paging.of(cursor, limit));
  }

  /** Never served as anything that a browser would render. */
  @GetMapping("/artifacts/{id}")
  @Operation(summary = "Download an artifact, or a slice of it")
  ResponseEntity<byte[]> getArtifact(
      @PathVariable String id,
      @RequestParam(required = false) @Nullable Long offset,
      @RequestParam(required = false) @Nullable Long length) {
    Artifacts artifacts = reeve.records().artifacts();
    Artifact artifact = artifacts.get(id);
    return ResponseEntity.ok()
        .contentType(MediaType.APPLICATION_OCTET_STREAM)
        .header("Reeve-Artifact-Size", Long.toString(artifact.size()))
        .body(
            artifacts.slice(
                artifact, offset == null ? 0 : offset, length == null ? artifact.size() : length));
  }
}
