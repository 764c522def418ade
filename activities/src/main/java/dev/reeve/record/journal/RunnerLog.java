package dev.reeve.record.journal;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a custom runner has asked in one turn, and what came of it. */
public final class RunnerLog {
  /** An event, with its place in the journal. */
  public record At<E extends Event>(long sequence, E event) {}

  private final List<Event.RunnerReplied> replies = new ArrayList<>();
  private final List<At<Event>> sincePending = new ArrayList<>();
  private @Nullable At<Event.RunnerAsked> pending;
  private long characters;
  private boolean elsewhere;

  synchronized void accept(long sequence, Event event) {
    switch (event) {
      case Event.RunnerAsked asked -> {
        pending = new At<>(sequence, asked);
        characters += asked.call() == null ? 0 : asked.call().arguments().length();
        characters += asked.prompt() == null ? 0 : asked.prompt().length();
      }
      case Event.RunnerReplied replied -> {
        replies.add(replied);
        characters += replied.reply().length();
        replied.events().forEach(text -> characters += text.length());
        pending = null;
        sincePending.clear();
      }
      case Event.RuntimeSwitched switched -> elsewhere = !switched.to().startsWith("runner:");
      default -> {
        // Another harness may finish the runner's call, but its model does not answer the runner.
        if (pending != null && (!elsewhere || isResult(event))) {
          sincePending.add(new At<>(sequence, event));
        }
      }
    }
  }

  private static boolean isResult(Event event) {
    return event instanceof Event.ActionFinished || event instanceof Event.ActionDenied;
  }

  public synchronized int size() {
    return replies.size();
  }

  public synchronized Event.RunnerReplied reply(int index) {
    return replies.get(index);
  }

  /** The sequence of the last words that the runner has been told. Zero before its bootstrap. */
  public synchronized long heard() {
    return replies.isEmpty() ? 0 : replies.getLast().heard();
  }

  /** How much of the journal its requests and replies take. */
  public synchronized long characters() {
    return characters;
  }

  /** The request that was begun and has no reply yet. */
  public synchronized Optional<At<Event.RunnerAsked>> pending() {
    return Optional.ofNullable(pending);
  }

  /** The events of one type since the pending request was begun. */
  public synchronized <E extends Event> List<At<E>> sincePending(Class<E> type) {
    return sincePending.stream()
        .filter(at -> type.isInstance(at.event()))
        .map(at -> new At<>(at.sequence(), type.cast(at.event())))
        .toList();
  }
}
