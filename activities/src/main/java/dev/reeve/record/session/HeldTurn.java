package dev.reeve.record.session;

import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Usage;
import org.jspecify.annotations.Nullable;

/**
 * A session's current turn, in the hands of whoever has this claim.
 *
 * @param runtime null where the role's applies
 * @param earlier what the session's ended turns used
 * @param related whether the session has a parent or children
 * @param stopping whether a stop is stored, so that all that is left is to close the turn
 * @param takenOver whether an earlier holder let go without ending or parking it
 */
public record HeldTurn(
    SessionId session,
    int number,
    String role,
    @Nullable String runtime,
    Workstyle style,
    Confines confines,
    Usage earlier,
    boolean related,
    Claim claim,
    boolean stopping,
    boolean takenOver) {}
