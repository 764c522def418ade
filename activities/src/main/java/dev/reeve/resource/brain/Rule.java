package dev.reeve.resource.brain;

import dev.reeve.record.action.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * A hard rule. It matches an action when every pattern that it has does.
 *
 * @param origin the file and line that it came from
 * @param reason the operator's own words for the agent and the card
 */
public record Rule(
    String origin,
    @Nullable String tool,
    @Nullable String command,
    @Nullable String path,
    @Nullable String host,
    Verdict.Effect effect,
    @Nullable String reason) {}
