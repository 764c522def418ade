package dev.reeve.control.conversation;

import dev.reeve.base.db.Words;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.StoredEvent;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.record.journal.Transcript;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One turn of an export.
 *
 * @param ending null while the turn is open
 */
public record ExportedTurn(
    int turn,
    Instant startedAt,
    @Nullable String role,
    @Nullable String runtime,
    List<Entry> entries,
    Event.@Nullable TurnEnded ending) {
  /**
   * Who speaks. {@code SUMMARY} is what stood in for earlier entries once they outgrew the model.
   */
  public enum Kind {
    USER,
    ASSISTANT,
    TOOL,
    REEVE,
    DECISION,
    SUMMARY
  }

  /**
   * Something said or done.
   *
   * @param call the call whose result this is
   */
  public record Entry(
      long sequence, Kind kind, String text, @Nullable ToolCall call, @Nullable Boolean error) {
    static Entry of(long sequence, Kind kind, String text) {
      return new Entry(sequence, kind, text, null, null);
    }
  }

  /** Compactions are kept from the transcript, so that it forgets nothing. */
  static ExportedTurn of(List<StoredEvent> events) {
    int turn = events.getFirst().turn();
    var history = new History(turn);
    List<Entry> entries = new ArrayList<>();
    Set<Long> messages = new HashSet<>();
    Map<String, String> asked = new HashMap<>();
    Event.TurnEnded ending = null;
    for (StoredEvent stored : events) {
      Event event = stored.event();
      switch (event) {
        case Event.ContextCompacted compacted -> {
          entries.add(Entry.of(stored.sequence(), Kind.SUMMARY, compacted.summary()));
          continue;
        }
        case Event.MessageReceived _ -> messages.add(stored.sequence());
        case Event.ApprovalRequested card -> asked.put(card.call(), card.summary());
        case Event.ApprovalSettled card ->
            entries.add(Entry.of(stored.sequence(), Kind.DECISION, decision(card, asked)));
        case Event.TurnEnded ended -> ending = ended;
        default -> {}
      }
      history.accept(stored.sequence(), turn, event);
    }
    history.transcript().entries().forEach(entry -> entries.add(entry(entry, messages)));
    history
        .transcript()
        .openCalls()
        .forEach(open ->
            entries.add(new Entry(history.lastSequence(), Kind.TOOL, "", open.call(), null)));
    entries.removeIf(entry -> entry.kind() == Kind.ASSISTANT && entry.text().isEmpty());
    entries.sort(Comparator.comparingLong(Entry::sequence));
    Optional<Event.TurnStarted> start = history.start();
    return new ExportedTurn(
        turn,
        events.getFirst().at(),
        start.map(Event.TurnStarted::role).orElse(null),
        start.map(Event.TurnStarted::runtime).orElse(null),
        entries,
        ending);
  }

  private static Entry entry(Transcript.Entry entry, Set<Long> messages) {
    long sequence = entry.sequence();
    return switch (entry.message()) {
      case Message.User user ->
          Entry.of(sequence, messages.contains(sequence) ? Kind.USER : Kind.REEVE, user.text());
      case Message.Assistant answer -> Entry.of(sequence, Kind.ASSISTANT, answer.text());
      case Message.ToolOutput output ->
          new Entry(sequence, Kind.TOOL, output.text(), output.call(), output.error());
    };
  }

  private static String decision(Event.ApprovalSettled card, Map<String, String> asked) {
    return asked.getOrDefault(card.call(), "")
        + "\n"
        + card.approvalId()
        + " was "
        + Words.of(card.status())
        + (card.decidedBy() == null ? "" : " by " + card.decidedBy())
        + (card.reason() == null ? "." : ": " + card.reason());
  }
}
