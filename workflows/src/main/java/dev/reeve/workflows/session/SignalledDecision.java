package dev.reeve.workflows.session;

import org.jspecify.annotations.Nullable;

/**
 * The input of the {@code decide} signal. Anyone who reaches Temporal can send one, so none of it
 * is trusted.
 *
 * @param decision {@code approve} or {@code deny}
 * @param code the card's one-time code, without which nothing is approved
 */
public record SignalledDecision(
    @Nullable String approvalId, @Nullable String decision, @Nullable String code) {}
