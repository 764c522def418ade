package dev.reeve.e2e.chaos;

import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What the users asked for and what Reeve acknowledged, kept outside Reeve. */
final class Expected {
  record Turn(String session, long number) {}

  record Message(Turn turn, String id, String text, String disposition) {}

  /** One call that waits on a card. */
  record Waiter(String owner, String call) {}

  record Decision(String card, String status, List<Waiter> waiters) {}

  /** Its last effect comes after all the others, and after an approval. */
  record Pipeline(String run, List<Effect> effects) {}

  final Set<Effect> effects = ConcurrentHashMap.newKeySet();
  final Queue<Message> messages = new ConcurrentLinkedQueue<>();
  final Queue<Decision> decisions = new ConcurrentLinkedQueue<>();
  final Queue<Pipeline> pipelines = new ConcurrentLinkedQueue<>();

  /** The calls that the person saw and agreed to, noted before Reeve is told. */
  final Map<Effect, Set<Waiter>> approved = new ConcurrentHashMap<>();

  /** The turns that a user stopped, each with its journal's length when that was acknowledged. */
  final Map<Turn, Long> stoppedTurns = new ConcurrentHashMap<>();

  final Set<String> stoppedRuns = ConcurrentHashMap.newKeySet();

  int approvalsOf(Effect effect) {
    return approved.getOrDefault(effect, Set.of()).size();
  }
}
