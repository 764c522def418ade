package dev.reeve.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.assembly.ControlFeature;
import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.control.cluster.SessionVisits;
import dev.reeve.control.conversation.Exports;
import dev.reeve.control.conversation.Forks;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStreamWriter;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Sessions")
final class ControlRoutes {
  record NewFork(@Nullable String id, @Nullable Integer turn, @Nullable String runtime) {}

  private static final int LONGEST_RUNTIME = 2_000;

  private final ControlFeature control;
  private final SessionVisits visits;
  private final Sessions sessions;

  ControlRoutes(Reeve reeve) {
    control = reeve.control();
    visits = reeve.cluster().sessions();
    sessions = reeve.records().sessions();
  }

  @PostMapping("/sessions/{id}/fork")
  @ResponseStatus(HttpStatus.CREATED)
  @Operation(summary = "Start a new session from the end of a turn")
  Forks.Forked forkSession(
      @PathVariable String id, @RequestBody(required = false) @Nullable NewFork body)
      throws InterruptedException {
    NewFork fork = body == null ? new NewFork(null, null, null) : body;
    return visits.fork(
        new SessionId(id),
        fork.turn(),
        fork.id() == null ? null : new SessionId(fork.id()),
        Fields.text("runtime", fork.runtime(), LONGEST_RUNTIME));
  }

  @GetMapping("/sessions/{id}/export")
  @Operation(summary = "Download the whole conversation")
  void exportSession(
      @PathVariable String id,
      @RequestParam(defaultValue = "markdown") Exports.Format format,
      HttpServletResponse response)
      throws IOException {
    Session session = sessions.get(new SessionId(id));
    boolean json = format == Exports.Format.JSON;
    response.setContentType(json ? "application/json" : "text/markdown;charset=UTF-8");
    response.setHeader(
        "Content-Disposition",
        "attachment; filename=\"" + session.id() + (json ? ".json\"" : ".md\""));
    control
        .exports()
        .write(session, format, new OutputStreamWriter(response.getOutputStream(), UTF_8));
  }

  @GetMapping("/sessions/{id}/children")
  @Operation(summary = "List the sessions that it spawned, newest first")
  Page<Session> listChildren(
      @PathVariable String id,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return sessions.children(
        new SessionId(sessions.get(new SessionId(id)).id()), Paging.of(cursor, limit));
  }

  @DeleteMapping("/sessions/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  @Operation(summary = "Delete a session and its children, with all their data")
  void deleteSession(@PathVariable String id) throws InterruptedException {
    control.deletions().delete(new SessionId(id));
  }
}
