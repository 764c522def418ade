package dev.reeve.agent.opencode;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** The calls that OpenCode has written to its database, which it may do only after it has asked. */
final class StoredCalls {
  private final Map<String, CompletableFuture<Boolean>> stored = new HashMap<>();
  private final Set<String> finished = new HashSet<>();

  synchronized CompletableFuture<Boolean> whenStored(String call) {
    return stored.computeIfAbsent(call, _ -> new CompletableFuture<>());
  }

  /** Some providers use the same ids in every answer. */
  synchronized void beginning(String call) {
    if (finished.remove(call)) {
      stored.remove(call);
    }
  }

  synchronized void stored(String call, boolean withResult) {
    whenStored(call).complete(true);
    if (withResult) {
      finished.add(call);
    }
  }
}
