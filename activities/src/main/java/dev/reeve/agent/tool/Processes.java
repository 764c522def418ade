package dev.reeve.agent.tool;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.base.failure.Failure;
import dev.reeve.sandbox.SharedLoopback;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** What the running turns keep between calls: a loopback each, and the processes on it. */
public final class Processes {
  static final int MOST_RUNNING = 8;

  private static final int MOST_KEPT = 2 * MOST_RUNNING;
  private static final int REMEMBERED_FATES = 4096;
  private static final String UNKNOWN_FATE =
      "is not known. Every process is killed when its turn ends, waits for a person or is"
          + " interrupted.";

  /** The file tools' jails are a series of their own, which never gets a network. */
  private record OfTurn(
      SharedLoopback loopback, SharedLoopback forFiles, List<BackgroundProcess> processes) {}

  private record Name(String owner, String id) {}

  private final Jails jails;

  // By identity: a turn that has been taken over has a context equal to its successor's.
  private final Map<ToolContext, OfTurn> turns =
      Collections.synchronizedMap(new IdentityHashMap<>());
  private final Cache<Name, String> fates =
      Caffeine.newBuilder().maximumSize(REMEMBERED_FATES).build();

  Processes(Jails jails) {
    this.jails = jails;
  }

  /**
   * Leaves no process of the turn.
   *
   * @param when completes "It was killed when", for whoever asks later
   * @return the titles of those that were still running
   */
  public List<String> end(ToolContext context, String when) {
    OfTurn turn = turns.remove(context);
    if (turn == null) {
      return List.of();
    }
    List<BackgroundProcess> running = running(turn);
    for (BackgroundProcess process : running) {
      process.kill();
      fates.put(name(context, process.id()), "was killed when " + when + ".");
    }
    turn.loopback().close();
    turn.forFiles().close();
    return running.stream().map(BackgroundProcess::title).toList();
  }

  SharedLoopback loopback(ToolContext context) {
    return of(context).loopback();
  }

  SharedLoopback forFiles(ToolContext context) {
    return of(context).forFiles();
  }

  void requireRoom(ToolContext context) {
    List<BackgroundProcess> running = running(of(context));
    if (running.size() >= MOST_RUNNING) {
      throw Failure.conflict(
          "too_many_processes",
          "%d background processes are running, which is the limit. Cancel one: %s"
              .formatted(MOST_RUNNING, titles(running)));
    }
  }

  void add(ToolContext context, BackgroundProcess process) {
    List<BackgroundProcess> kept = of(context).processes();
    kept.add(process);
    if (kept.size() > MOST_KEPT) {
      kept.stream().filter(old -> !old.isRunning()).findFirst().ifPresent(kept::remove);
    }
  }

  /** One that has ended is found too, until the turn has many newer ones. */
  BackgroundProcess find(ToolContext context, String id) {
    OfTurn turn = of(context);
    return turn.processes().stream()
        .filter(process -> process.id().equals(id))
        .findFirst()
        .orElseThrow(() -> missing(name(context, id), running(turn)));
  }

  private Failure missing(Name name, List<BackgroundProcess> running) {
    String fate = Objects.requireNonNullElse(fates.getIfPresent(name), UNKNOWN_FATE);
    return Failure.invalid(
        "no_such_process",
        "Process %s %s %s"
            .formatted(
                name.id(),
                fate,
                running.isEmpty() ? "None is running." : "Running: " + titles(running)));
  }

  private OfTurn of(ToolContext context) {
    return turns.computeIfAbsent(
        context,
        _ -> new OfTurn(jails.newLoopback(), jails.newLoopback(), new CopyOnWriteArrayList<>()));
  }

  private static List<BackgroundProcess> running(OfTurn turn) {
    return turn.processes().stream().filter(BackgroundProcess::isRunning).toList();
  }

  private static String titles(List<BackgroundProcess> processes) {
    return processes.stream().map(BackgroundProcess::title).collect(Collectors.joining(", "));
  }

  private static Name name(ToolContext context, String id) {
    return new Name(context.workplace().owner(), id);
  }
}
