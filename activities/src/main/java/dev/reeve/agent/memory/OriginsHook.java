package dev.reeve.agent.memory;

import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.agent.context.Knowledge;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.record.journal.History;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Message;
import dev.reeve.record.journal.ToolCall;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.memory.KnowledgeOrigins;
import dev.reeve.resource.memory.KnowledgeOrigins.Way;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Records where the knowledge came from that a turn wrote straight into the files. */
public final class OriginsHook implements TurnHook {
  private static final Logger log = LoggerFactory.getLogger(OriginsHook.class);

  private record Span(ToolContext context, Instant since) {}

  private final KnowledgeOrigins origins;
  private final Brain brain;
  private final Map<JournalWriter, Span> running = new ConcurrentHashMap<>();

  /** Weak, since a recovered turn may park again before it opens. */
  private final Map<JournalWriter, Instant> recovered =
      Caffeine.newBuilder().weakKeys().<JournalWriter, Instant>build().asMap();

  public OriginsHook(KnowledgeOrigins origins, Brain brain) {
    this.brain = brain;
    this.origins = origins;
  }

  @Override
  public void recovering(JournalWriter journal) {
    origins.startOf(journal).ifPresent(start -> recovered.put(journal, start));
  }

  @Override
  public void opening(Turn turn) {
    if (WriteKnowledgeTool.keepsNotes(turn.tools(), brain)) {
      Instant since = Objects.requireNonNullElseGet(recovered.remove(turn.journal()), Instant::now);
      running.put(turn.journal(), new Span(turn.tools(), since));
    }
  }

  @Override
  public void leaving(JournalWriter journal) {
    Span span = running.remove(journal);
    if (span == null) {
      return;
    }
    // A stopped turn's writes count too.
    boolean interrupted = Thread.interrupted();
    try {
      record(journal, span);
    } catch (DataAccessException e) {
      log.warn("The origins of {}'s knowledge were not stored: {}", journal.owner(), e.toString());
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private void record(JournalWriter journal, Span span) {
    List<ToolCall> calls = callsOfTurn(journal.history());
    if (calls.isEmpty()) {
      return;
    }
    var knowledge = new Knowledge(span.context().role().brain());
    String project = span.context().workplace().projectName();
    Map<String, String> named = new HashMap<>();
    Map<String, String> others = new HashMap<>();
    for (String name : knowledge.changedSince(span.since())) {
      String file = name.substring(name.lastIndexOf('/') + 1) + ".md";
      boolean isNamed = calls.stream().anyMatch(call -> call.arguments().contains(file));
      knowledge.read(name).ifPresent(text -> (isNamed ? named : others).put(name, text.digest()));
    }
    origins.record(named, journal, project, Way.FILE);
    origins.record(others, journal, project, Way.UNCERTAIN);
  }

  private static List<ToolCall> callsOfTurn(History history) {
    return history.transcript().entries().stream()
        .filter(entry -> entry.sequence() >= history.firstSequenceOfTurn())
        .flatMap(entry ->
            entry.message() instanceof Message.Assistant answer
                ? answer.toolCalls().stream()
                : Stream.empty())
        .toList();
  }
}
