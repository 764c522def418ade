package dev.reeve.control.conversation;

import dev.reeve.base.db.Words;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.FileChange;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.session.Admission;
import dev.reeve.record.session.Receipt;
import dev.reeve.record.session.Session;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the turn of a message ended, or what it waits for. */
public record TurnResult(
    String messageId,
    @Nullable Admission admission,
    int turn,
    Status status,
    @Nullable String text,
    @Nullable String approvalId,
    @Nullable String waitingReason,
    @Nullable Instant waitingUntil,
    @Nullable String error,
    @Nullable String errorCode,
    @Nullable Usage usage,
    @Nullable List<FileChange> changedFiles,
    @Nullable Object output) {

  /** Only {@code WAITING} is not final. */
  public enum Status {
    COMPLETED,
    WAITING,
    FAILED,
    STOPPED
  }

  static TurnResult ended(Receipt message, Event.TurnEnded ending) {
    return new TurnResult(
        message.messageId(),
        message.admission(),
        message.turn(),
        Words.to(Status.class, ending.status().name()),
        ending.text(),
        null,
        null,
        null,
        ending.error(),
        ending.errorCode(),
        ending.usage(),
        ending.changedFiles(),
        ending.output());
  }

  static TurnResult waiting(Receipt message, Session session) {
    return new TurnResult(
        message.messageId(),
        message.admission(),
        message.turn(),
        Status.WAITING,
        null,
        session.approvalId(),
        session.waitingReason(),
        session.waitingUntil(),
        null,
        null,
        null,
        null,
        null);
  }
}
