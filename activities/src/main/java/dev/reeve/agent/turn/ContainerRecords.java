package dev.reeve.agent.turn;

import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.tool.Backends;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.sandbox.Provenance;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Journals the engine and the image of each container that a turn starts. */
public final class ContainerRecords implements TurnHook, Backends.Witness {
  private final Map<String, JournalWriter> journals = new ConcurrentHashMap<>();

  @Override
  public void opening(Turn turn) {
    journals.put(turn.workplace().owner(), turn.journal());
  }

  @Override
  public void leaving(JournalWriter journal) {
    journals.values().remove(journal);
  }

  @Override
  public void starting(String owner, Provenance made) throws InterruptedException {
    JournalWriter journal = journals.get(owner);
    if (journal != null) {
      journal.append(
          new Event.ContainerStarted(
              made.backend(), made.version(), made.image(), made.imageDigest()));
      journal.commit();
    }
  }
}
