package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.failure.Failure;
import dev.reeve.control.cluster.SessionVisits;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.snapshot.Patch;
import dev.reeve.resource.snapshot.Undone;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Workspaces")
final class WorkspaceRoutes {
  record UndoRequest(@Nullable Integer turn, boolean force, boolean revert) {}

  private final SessionVisits changes;

  WorkspaceRoutes(Reeve reeve) {
    changes = reeve.cluster().sessions();
  }

  @GetMapping("/sessions/{id}/changes")
  @Operation(summary = "List the files that a session or one of its turns changed")
  Page<Patch.Stat> listChanges(
      @PathVariable String id, @RequestParam(required = false) @Nullable Integer turn)
      throws InterruptedException {
    return new Page<>(changes.changes(new SessionId(id), turn), null);
  }

  /** Never served as anything that a browser would render. */
  @GetMapping("/sessions/{id}/diff")
  @Operation(summary = "Download those changes as a patch for git apply")
  void getDiff(
      @PathVariable String id,
      @RequestParam(required = false) @Nullable Integer turn,
      @RequestParam(defaultValue = "true") boolean binaries,
      HttpServletResponse response)
      throws IOException, InterruptedException {
    changes.diff(
        new SessionId(id),
        turn,
        binaries,
        () -> {
          response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
          return response.getOutputStream();
        });
  }

  @PostMapping("/sessions/{id}/undo")
  @Operation(summary = "Put the workspace back to before a turn, or revert the last undo")
  Undone undo(@PathVariable String id, @RequestBody(required = false) @Nullable UndoRequest body)
      throws InterruptedException {
    UndoRequest request = body == null ? new UndoRequest(null, false, false) : body;
    if (!request.revert()) {
      return changes.undo(new SessionId(id), request.turn(), request.force());
    }
    if (request.turn() != null || request.force()) {
      throw Failure.invalid("invalid_request", "revert takes neither turn nor force.");
    }
    return changes.revert(new SessionId(id));
  }
}
