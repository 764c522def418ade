package dev.reeve.api;

import dev.reeve.assembly.Reeve;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.SessionId;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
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
  private static final Logger log = LoggerFactory.getLogger(EventRoutes.class);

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
    long after = lastEventId == null ? afterSequence : lastEventId;
    SessionId session = existing(id, after);
    try {
      reeve
          .feed()
          .follow(
              session.owner(),
              after,
              new EventStream(session, new ServerSentEvents(response), reeve.telegram()));
    } catch (IOException | InterruptedException | RuntimeException e) {
      // No problem can follow a started stream. The client reconnects from its last id.
      log.debug("The event stream of {} ended: {}", session.owner(), e.toString());
    }
  }

  @GetMapping("/sessions/{id}/journal")
  @Operation(summary = "List a session's stored events, oldest first")
  Page<Frame> listEvents(
      @PathVariable String id,
      @RequestParam(defaultValue = "0") long afterSequence,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    long after = cursor == null ? afterSequence : cursor;
    int size = Paging.of(null, limit).limit();
    SessionId session = existing(id, after);
    List<Frame> frames =
        reeve.records().journal().read(session.owner(), after, size + 1).stream()
            .map(event -> Frame.of(session, event))
            .toList();
    return frames.size() > size
        ? new Page<>(frames.subList(0, size), Long.toString(frames.get(size - 1).sequence()))
        : new Page<>(frames, null);
  }

  private SessionId existing(String id, long afterSequence) {
    if (afterSequence < 0) {
      throw Failure.invalid("invalid_query", "afterSequence must be 0 or more.");
    }
    return new SessionId(reeve.records().sessions().get(new SessionId(id)).id());
  }
}
