package dev.reeve.agent.memory;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.Message;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Journals a turn's briefing, once, so that it is the same after a park or a crash. */
public final class BriefingHook implements TurnHook {
  private final Briefing briefing;

  public BriefingHook(Briefing briefing) {
    this.briefing = briefing;
  }

  @Override
  public void opening(Turn turn) throws InterruptedException {
    History history = turn.journal().history();
    if (history.lastAnswer().isPresent()
        || history.requests().isEmpty()
        || history.told().stream().anyMatch(BriefingHook::isBriefing)) {
      return;
    }
    Supplier<Set<String>> heard = Suppliers.memoize(() -> linesHeard(history));
    Predicate<String> isNew = line -> !heard.get().contains(line);
    String text =
        Briefing.joined(
            briefing.knowledge(turn.tools(), isNew),
            briefing.memory(
                turn.tools(),
                turn.caller().subject().ceilings(),
                String.join("\n", history.requests()),
                isNew,
                turn::notice));
    if (!text.isEmpty()) {
      turn.journal().append(new Event.AgentTold(text));
    }
  }

  private static boolean isBriefing(String told) {
    return told.startsWith(Briefing.KNOWLEDGE) || told.startsWith(Briefing.MEMORY);
  }

  /** What a compaction has dropped is told again. */
  private static Set<String> linesHeard(History history) {
    return history.transcript().messages().stream()
        .flatMap(
            message -> message instanceof Message.User user ? user.text().lines() : Stream.empty())
        .collect(toSet());
  }
}
