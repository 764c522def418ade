package dev.reeve.agent.gateway;

import dev.reeve.base.json.Json;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.journal.ToolCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The results that a CLI is about to fetch. Safe for use by many threads. */
final class Results {
  private static final int MOST_KEPT = 64;

  private record Result(ToolCall call, ActionResult result) {}

  private final List<Result> waiting = new ArrayList<>();
  private final List<Result> fetched = new ArrayList<>();

  synchronized void put(ToolCall call, ActionResult result) {
    waiting.add(new Result(call, result));
  }

  synchronized void clear() {
    waiting.clear();
    fetched.clear();
  }

  /**
   * Not every CLI names the call, and JavaScript may have rounded a number in the arguments. A
   * result can be fetched again, so that nobody can take it from the CLI.
   */
  synchronized Optional<ActionResult> fetch(String tool, @Nullable String id, JsonNode arguments) {
    Predicate<ToolCall> same =
        call ->
            call.name().equals(tool)
                && (id == null ? isEqual(call.arguments(), arguments) : id.equals(call.id()));
    Optional<Result> next = find(waiting, same);
    next.ifPresent(result -> {
      waiting.remove(result);
      fetched.addFirst(result);
      if (fetched.size() > MOST_KEPT) {
        fetched.removeLast();
      }
    });
    return next.or(() -> find(fetched, same)).map(Result::result);
  }

  private static Optional<Result> find(List<Result> results, Predicate<ToolCall> wanted) {
    return results.stream().filter(result -> wanted.test(result.call())).findFirst();
  }

  private static boolean isEqual(String written, JsonNode sent) {
    try {
      return Json.MAPPER
          .readTree(written.isBlank() ? "{}" : written)
          .equals(Results::compareLeaves, sent);
    } catch (JacksonException _) {
      return false;
    }
  }

  private static int compareLeaves(JsonNode one, JsonNode other) {
    if (one.isNumber() && other.isNumber()) {
      return Double.compare(one.numberValue().doubleValue(), other.numberValue().doubleValue());
    }
    return one.equals(other) ? 0 : 1;
  }
}
