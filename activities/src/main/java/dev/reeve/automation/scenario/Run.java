package dev.reeve.automation.scenario;

import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.RunsRecord;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One execution of a scenario, as its users see it.
 *
 * @param parent the run of which it is a step
 * @param state the state that a flow is in, or ended in
 */
public record Run(
    String id,
    String scenario,
    Scenario.Kind kind,
    Status status,
    String revision,
    @Nullable String project,
    boolean worktree,
    JsonNode inputs,
    String origin,
    @Nullable String parent,
    @Nullable String state,
    @Nullable JsonNode result,
    @Nullable String error,
    @Nullable String errorCode,
    long lastSequence,
    Instant createdAt,
    @Nullable Instant endedAt) {

  /** A retry takes a failed or stopped run back to running. */
  public enum Status {
    RUNNING,
    WAITING,
    SUCCEEDED,
    FAILED,
    STOPPED
  }

  static Run of(RunsRecord row) {
    return new Run(
        row.getId(),
        row.getScenario(),
        Words.to(Scenario.Kind.class, row.getKind()),
        Words.to(Status.class, row.getStatus()),
        row.getRevision(),
        row.getProject(),
        row.getWorktree(),
        Json.MAPPER.readTree(row.getInputs()),
        row.getOrigin(),
        row.getParent(),
        row.getState(),
        row.getResult() == null ? null : Json.MAPPER.readTree(row.getResult()),
        row.getError() == null ? null : Json.read(row.getError(), String.class),
        row.getErrorCode(),
        row.getLastSequence(),
        row.getCreatedAt(),
        row.getEndedAt());
  }
}
