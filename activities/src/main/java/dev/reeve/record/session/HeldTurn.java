package dev.reeve.record.session;

import dev.reeve.record.journal.Claim;
import dev.reeve.record.journal.Usage;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A session's current turn, in the hands of whoever has this claim.
 *
 * @param runtime null where the role's applies
 * @param earlier what the session's ended turns used
 * @param related whether the session has a parent or children
 * @param workingSince the {@link System#nanoTime} at which it would have begun, had it never parked
 * @param commission for a child's task, what the user asked of its ancestor. Otherwise null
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
    long workingSince,
    @Nullable String commission,
    Claim claim,
    boolean stopping,
    boolean takenOver) {

  /** How long the turn has worked. A crash loses what it did since it last parked. */
  public long workMillis() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - workingSince);
  }

  /** Which of its words a person wrote. A child's task is only its parent's account of them. */
  public String usersWords(List<String> messages) {
    return (commission == null
            ? messages.stream()
            : Stream.concat(Stream.of(commission), messages.stream().skip(1)))
        .collect(Collectors.joining("\n\n"));
  }
}
