package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.record.session.SessionId;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Sessions")
final class EventRoutes {

  private final Reeve reeve;

  EventRoutes(Reeve reeve) {
    this.reeve = reeve;
  }

  @GetMapping("/sessions/{id}/events")
  @Operation(summary = "Follow a session's events")
  @ApiResponse(
      responseCode = "200",
      description = "Server-sent events named reeve.live",
      content =
          @Content(
              mediaType = MediaType.TEXT_EVENT_STREAM_VALUE,
              schema = @Schema(implementation = Frame.class)))
  void followEvents(
      @PathVariable String id,
      @RequestParam(defaultValue = "0") long afterSequence,
      @RequestHeader(name = "Last-Event-ID", required = false) @Nullable Long lastEventId,
      HttpServletResponse response) {
    long after = ServerSentEvents.after(afterSequence, lastEventId);
    SessionId session = existing(id);
    ServerSentEvents.follow(
        reeve.feed(),
        session.owner(),
        after,
        response,
        out -> new EventStream(session, out, reeve.telegram()));
  }

  @GetMapping("/sessions/{id}/journal")
  @Operation(summary = "List a session's stored events, oldest first")
  Page<Frame> listEvents(
      @PathVariable String id,
      @RequestParam(defaultValue = "0") long afterSequence,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    long after = ServerSentEvents.after(afterSequence, cursor);
    int size = Paging.of(null, limit).limit();
    SessionId session = existing(id);
    List<Frame> frames =
        reeve.records().journal().read(session.owner(), after, size + 1).stream()
            .map(event -> Frame.of(session, event))
            .toList();
    return frames.size() > size
        ? new Page<>(frames.subList(0, size), Long.toString(frames.get(size - 1).sequence()))
        : new Page<>(frames, null);
  }

  private SessionId existing(String id) {
    return new SessionId(reeve.records().sessions().get(new SessionId(id)).id());
  }
}
