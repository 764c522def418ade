package dev.reeve.record.journal;

import dev.reeve.record.action.ActionResult;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The conversation that a journal's events add up to. */
public final class Transcript {
  /** A message, with the sequence of the event that it came from. */
  public record Entry(long sequence, Message message) {}

  /**
   * A tool call that has no result yet.
   *
   * @param id unique within the journal, which the provider's own id need not be
   */
  public record OpenCall(String id, ToolCall call) {}

  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, OpenCall> open = new LinkedHashMap<>();
  private final List<String> notes = new ArrayList<>();
  private final List<String> messages = new ArrayList<>();
  private final List<Entry> words = new ArrayList<>();
  private final Set<String> interposed = new HashSet<>();
  private final List<Message> interposedSteps = new ArrayList<>();
  private boolean everCompacted;
  private long characters;
  private long measuredTokens;
  private long measuredCharacters;

  synchronized void accept(long sequence, Event event) {
    switch (event) {
      case Event.MessageReceived message -> messages.add(said(sequence, message.worded()));
      case Event.ModelAnswered answer
          when answer.purpose() == Event.ModelAnswered.Purpose.AGENT -> {
        add(
            sequence,
            new Message.Assistant(answer.text(), answer.toolCalls(), answer.providerState()));
        for (int index = 0; index < answer.toolCalls().size(); index++) {
          String id = sequence + "." + index;
          open.put(id, new OpenCall(id, answer.toolCalls().get(index)));
        }
        measuredTokens = answer.usage().tokens();
        measuredCharacters = characters;
      }
      case Event.ActionDenied denied ->
          close(sequence, denied.call(), ActionResult.denied(denied.verdict()), List.of());
      case Event.ActionFinished finished ->
          close(
              sequence,
              finished.call(),
              new ActionResult(finished.status(), finished.output()),
              finished.imageIds());
      case Event.ContextCompacted compacted -> {
        everCompacted = true;
        entries.removeIf(entry -> entry.sequence() < compacted.keepFrom());
        entries.replaceAll(Transcript::withoutProviderState);
        entries.addFirst(
            new Entry(compacted.keepFrom() - 1, new Message.User(compacted.summary())));
        characters = entries.stream().mapToLong(entry -> length(entry.message())).sum();
        measuredTokens = 0;
        measuredCharacters = 0;
      }
      case Event.RunnerAsked asked -> {
        if (asked.call() != null) {
          openOwn(sequence, asked.call());
        }
        if (asked.prompt() != null) {
          notes.add(asked.prompt());
        }
      }
      case Event.RunnerAnswered answer -> addOwn(sequence, answer.text(), List.of());
      case Event.AgentTold told -> notes.add(said(sequence, told.text()));
      case Event.ApprovalSettled settled when settled.told() != null ->
          notes.add(said(sequence, settled.told()));
      default -> {}
    }
    // Nothing may stand between a call and its result.
    if (open.isEmpty()) {
      interposedSteps.forEach(message -> add(sequence, message));
      interposedSteps.clear();
    }
    if (open.isEmpty() && !notes.isEmpty()) {
      add(sequence, new Message.User(String.join("\n", notes)));
      notes.clear();
    }
    if (open.isEmpty()) {
      messages.forEach(text -> add(sequence, new Message.User(text)));
      messages.clear();
    }
  }

  /** What the user and Reeve have said since, even while it waits for a call to end. */
  public synchronized List<Entry> wordsAfter(long sequence) {
    return words.stream().filter(entry -> entry.sequence() > sequence).toList();
  }

  public synchronized boolean isCompacted() {
    return everCompacted;
  }

  private String said(long sequence, String text) {
    words.add(new Entry(sequence, new Message.User(text)));
    return text;
  }

  public synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }

  public synchronized List<Message> messages() {
    return entries.stream().map(Entry::message).toList();
  }

  /** Whether the last word is the model's, with nothing left to run. */
  public synchronized boolean isAnswered() {
    return open.isEmpty()
        && !entries.isEmpty()
        && entries.getLast().message() instanceof Message.Assistant;
  }

  /** The results at the end of the conversation that are all one call's one error, oldest first. */
  public synchronized List<Entry> repeatedFailures() {
    List<Entry> failures = new ArrayList<>();
    for (Entry entry : entries.reversed()) {
      if (entry.message() instanceof Message.ToolOutput output
          && output.error()
          && (failures.isEmpty()
              || isSame(output, (Message.ToolOutput) failures.getFirst().message()))) {
        failures.add(entry);
      } else if (!(entry.message() instanceof Message.Assistant)) {
        break;
      }
    }
    return failures.reversed();
  }

  private static boolean isSame(Message.ToolOutput one, Message.ToolOutput other) {
    return one.call().name().equals(other.call().name())
        && one.call().arguments().equals(other.call().arguments())
        && one.text().equals(other.text());
  }

  /** In the order that the model gave them. */
  public synchronized List<OpenCall> openCalls() {
    return List.copyOf(open.values());
  }

  /**
   * The size of the next request: what the provider counted last time plus what came since, or a
   * guess from its length where that is more.
   */
  public synchronized long estimateTokens(long prefixCharacters) {
    return Math.max(
        tokensIn(prefixCharacters + characters),
        measuredTokens + tokensIn(characters - measuredCharacters));
  }

  public static long tokensIn(long characters) {
    return characters / 4;
  }

  public static long length(Message message) {
    return switch (message) {
      case Message.User user -> user.text().length();
      case Message.ToolOutput output -> output.text().length();
      case Message.Assistant answer ->
          answer.text().length()
              + answer.toolCalls().stream()
                  .mapToLong(call -> call.name().length() + call.arguments().length())
                  .sum();
    };
  }

  /** Signed reasoning holds only after the very messages that came before it. */
  private static Entry withoutProviderState(Entry entry) {
    return entry.message() instanceof Message.Assistant answer
        ? new Entry(
            entry.sequence(), new Message.Assistant(answer.text(), answer.toolCalls(), null))
        : entry;
  }

  private void close(long sequence, String id, ActionResult result, List<String> images) {
    OpenCall closed = open.remove(id);
    if (closed == null) {
      return;
    }
    var output =
        new Message.ToolOutput(
            closed.call(), result.output(), result.status() != ActionResult.Status.OK, images);
    if (interposed.remove(id)) {
      interposedSteps.add(new Message.Assistant("", List.of(closed.call()), null));
      interposedSteps.add(output);
    } else {
      add(sequence, output);
    }
  }

  /** A runner's call reads as the model's. One made amid the model's calls is told after them. */
  private void openOwn(long sequence, ToolCall call) {
    String id = sequence + ".0";
    if (open.isEmpty()) {
      addOwn(sequence, "", List.of(call));
    } else {
      interposed.add(id);
    }
    open.put(id, new OpenCall(id, call));
  }

  /** Some providers refuse two answers in a row, so it joins one that stands before it. */
  private void addOwn(long sequence, String text, List<ToolCall> calls) {
    if (!entries.isEmpty() && entries.getLast().message() instanceof Message.Assistant last) {
      characters -= length(last);
      String both = text.isEmpty() ? last.text() : last.text() + "\n\n" + text;
      add(entries.removeLast().sequence(), new Message.Assistant(both, calls, null));
    } else {
      add(sequence, new Message.Assistant(text, calls, null));
    }
  }

  private void add(long sequence, Message message) {
    entries.add(new Entry(sequence, message));
    characters += length(message);
  }
}
