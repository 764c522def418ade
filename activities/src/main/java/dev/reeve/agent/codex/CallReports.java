package dev.reeve.agent.codex;

import dev.reeve.agent.vendor.Link;
import dev.reeve.record.action.ActionResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Tells Reeve how each call ended, from Codex's notifications or else from its rollout. */
final class CallReports {
  private record Wish(Predicate<Rollout> test, CompletableFuture<Boolean> met) {}

  private static final long LONGEST_PAUSE_MILLIS = 250;

  private final Link link;
  private final Rollout rollout;
  private final BooleanSupplier inTurn;
  private final Set<String> announced = ConcurrentHashMap.newKeySet();
  private final List<Wish> wishes = new CopyOnWriteArrayList<>();
  private final Semaphore stirred = new Semaphore(0);
  private volatile boolean closed;

  /** What the file holds already is not reported. */
  CallReports(Link link, Path file, BooleanSupplier inTurn) throws IOException {
    this.link = link;
    this.inTurn = inTurn;
    rollout = new Rollout(file);
    rollout.catchUp((_, _) -> {});
  }

  void start() {
    Thread.startVirtualThread(this::follow);
  }

  Rollout rollout() {
    return rollout;
  }

  /** Codex has done something, so its rollout is likely to grow. */
  void stir() {
    stirred.release();
  }

  void started(JsonNode item) {
    if (Set.of("commandExecution", "fileChange").contains(item.path("type").asString(""))) {
      announced.add(item.path("id").asString(""));
    }
  }

  void completed(JsonNode item) {
    String call = item.path("id").asString("");
    boolean succeeded = item.path("status").asString("").equals("completed");
    switch (item.path("type").asString("")) {
      case "commandExecution" -> link.finished(call, commandResult(item, succeeded));
      case "fileChange" ->
          link.finished(
              call,
              succeeded
                  ? ActionResult.ok("The patch was applied.")
                  : ActionResult.error("The patch was not applied, or only in part."));
      default -> {}
    }
  }

  void await(Predicate<Rollout> test) throws IOException, InterruptedException {
    rollout.catchUp(this::recorded);
    if (test.test(rollout)) {
      return;
    }
    var wish = new Wish(test, new CompletableFuture<>());
    wishes.add(wish);
    stir();
    try {
      var _ = link.await(wish.met());
    } finally {
      wishes.remove(wish);
    }
  }

  void close() {
    closed = true;
    stir();
  }

  private void follow() {
    try (rollout) {
      for (long pause = 1; ; ) {
        boolean last = closed;
        rollout.catchUp(this::recorded);
        wishes.stream()
            .filter(wish -> wish.test().test(rollout))
            .forEach(wish -> wish.met().complete(true));
        if (last) {
          return;
        }
        long wait = inTurn.getAsBoolean() || !wishes.isEmpty() ? pause : Long.MAX_VALUE;
        boolean news = stirred.tryAcquire(wait, TimeUnit.MILLISECONDS);
        stirred.drainPermits();
        pause = news ? 1 : Math.min(2 * pause, LONGEST_PAUSE_MILLIS);
      }
    } catch (IOException | InterruptedException e) {
      link.failed("Codex's record of the conversation cannot be read: " + e);
    }
  }

  /** A command or a patch is announced before it asks to run, and so before it has a result. */
  private void recorded(String call, String output) {
    if (!announced.remove(call)) {
      link.finished(call, output.isEmpty() ? ActionResult.ok("") : ActionResult.error(output));
    }
  }

  private static ActionResult commandResult(JsonNode item, boolean succeeded) {
    String output = item.path("aggregatedOutput").asString("");
    if (succeeded) {
      return ActionResult.ok(output.isEmpty() ? "[No output]" : output);
    }
    String note = item.hasNonNull("exitCode") ? "Exit code " + item.path("exitCode") : "Not run";
    return ActionResult.error(
        output + (output.isEmpty() || output.endsWith("\n") ? "" : "\n") + "[" + note + "]");
  }
}
