package dev.reeve.api;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonRawValue;
import dev.reeve.assembly.Reeve;
import dev.reeve.automation.scenario.Run;
import dev.reeve.automation.scenario.RunGraph;
import dev.reeve.automation.scenario.Runs;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.control.conversation.EventFeed;
import dev.reeve.record.journal.Delta;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.record.session.RunPlace;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

@RestController
@RequestMapping(ApiConfiguration.V1)
@Tag(name = "Runs")
final class RunRoutes {
  record NewSignal(
      @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable String event,
      @Schema(implementation = Object.class) @Nullable JsonNode data) {}

  /** An event of a run as clients get it. */
  record RunEvent(
      String runId,
      long sequence,
      String type,
      Instant at,
      @JsonRawValue @Schema(implementation = Map.class) String data) {
    RunEvent(String run, StoredEvent event) {
      this(run, event.sequence(), event.type(), event.at(), event.data());
    }
  }

  private static final int LONGEST_NAME = 200;

  private final Reeve reeve;
  private final Runs runs;

  RunRoutes(Reeve reeve) {
    this.reeve = reeve;
    runs = reeve.scenarios().runs();
  }

  @GetMapping("/runs")
  @Operation(summary = "List runs, newest first")
  Page<Run> listRuns(
      @RequestParam(required = false) @Nullable String scenario,
      @RequestParam(required = false) @Nullable String status,
      @RequestParam(required = false) @Nullable Long cursor,
      @RequestParam(required = false) @Nullable Integer limit) {
    return runs.list(
        Fields.text("scenario", scenario, LONGEST_NAME),
        status == null ? null : status(status),
        Paging.of(cursor, limit));
  }

  @GetMapping("/runs/{id}")
  @Operation(summary = "Show a run with its graph")
  RunGraph getRun(@PathVariable String id) {
    return runs.graph(id);
  }

  @DeleteMapping("/runs/{id}")
  @Operation(summary = "Delete a run that has ended, with its sub-runs, sessions and workspace")
  Run deleteRun(@PathVariable String id) {
    Run run = runs.get(id);
    reeve.scenarios().deletions().delete(id);
    return run;
  }

  @PostMapping("/runs/{id}/stop")
  @Operation(summary = "Stop a run and its steps")
  Run stopRun(@PathVariable String id) {
    return runs.stop(id);
  }

  @PostMapping("/runs/{id}/retry")
  @Operation(summary = "Take a failed or stopped run up again, from where it ended")
  Run retryRun(@PathVariable String id) {
    return runs.retry(id);
  }

  @PostMapping("/runs/{id}/signals")
  @Operation(summary = "Send a run an event")
  Run signalRun(
      @PathVariable String id,
      @RequestBody NewSignal body,
      @RequestHeader(name = "Idempotency-Key", required = false) @Nullable String key) {
    return runs.signal(
        id,
        Fields.required("event", body.event()),
        requireNonNullElse(body.data(), Json.MAPPER.nullNode()),
        Fields.text("Idempotency-Key", key, LONGEST_NAME));
  }

  @GetMapping("/runs/{id}/events")
  @Operation(summary = "Follow a run's events")
  @ApiResponse(
      responseCode = "200",
      description = "Server-sent events named reeve.live",
      content =
          @Content(
              mediaType = MediaType.TEXT_EVENT_STREAM_VALUE,
              schema = @Schema(implementation = RunEvent.class)))
  void followRun(
      @PathVariable String id,
      @RequestParam(defaultValue = "0") long afterSequence,
      @RequestHeader(name = "Last-Event-ID", required = false) @Nullable Long lastEventId,
      HttpServletResponse response) {
    long after = ServerSentEvents.after(afterSequence, lastEventId);
    String owner = RunPlace.OWNER_PREFIX + runs.get(id).id();
    ServerSentEvents.follow(
        reeve.feed(),
        owner,
        after,
        response,
        stream ->
            new EventFeed.Reader() {
              @Override
              public void stored(StoredEvent event) throws IOException {
                stream.send(event.sequence(), new RunEvent(id, event));
              }

              @Override
              public void live(Delta delta) {
                // Only sessions stream text.
              }

              @Override
              public Duration caughtUp() throws IOException {
                return stream.keepAlive();
              }
            });
  }

  private static Run.Status status(String word) {
    List<String> known = Stream.of(Run.Status.values()).map(Words::of).toList();
    if (!known.contains(word)) {
      throw Failure.invalid("invalid_query", "status is one of " + String.join(", ", known) + ".");
    }
    return Words.to(Run.Status.class, word);
  }
}
