package dev.reeve.automation.scenario;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * A request for a run.
 *
 * @param source the scenario's text, for one that is not a file of the brain
 * @param project replaces the scenario's own
 * @param worktree replaces the scenario's own choice
 * @param revision of the brain. By default the project's pin, or else the brain as it is now
 * @param origin who or what asks, such as {@code api} or {@code plan/plan_1}
 * @param idempotencyKey the same key again gives the same run, whatever the scenario
 */
public record Start(
    String scenario,
    @Nullable String source,
    JsonNode inputs,
    @Nullable String project,
    @Nullable Boolean worktree,
    @Nullable String revision,
    String origin,
    @Nullable String idempotencyKey) {}
