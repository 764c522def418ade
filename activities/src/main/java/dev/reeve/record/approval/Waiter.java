package dev.reeve.record.approval;

import org.jspecify.annotations.Nullable;

/**
 * One journaled call that waits on a card.
 *
 * @param owner the id of the workflow to wake
 */
public record Waiter(String owner, String call, @Nullable String project) {}
