package dev.reeve.e2e.outside;

import dev.reeve.e2e.base.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What a scripted model does with one request. */
public sealed interface Reply {
  /** The token counts that an answer reports. They do not overlap. */
  record Usage(int input, int output, int cached) {}

  /** A streamed answer. A hold stops it halfway through its text. */
  record Answer(String text, List<Call> toolCalls, Usage usage, Optional<Hold> hold)
      implements Reply {
    public Answer saying(String words) {
      return new Answer(words, toolCalls, usage, hold);
    }

    public Answer using(int input, int output, int cached) {
      return new Answer(text, toolCalls, new Usage(input, output, cached), hold);
    }

    public Answer heldBy(Hold point) {
      return new Answer(text, toolCalls, usage, Optional.of(point));
    }
  }

  /** An answer whose stream of events is changed as text, the way a faulty server would. */
  record Altered(Answer answer, UnaryOperator<String> change) implements Reply {}

  /** An HTTP response, exactly as given. */
  record Raw(int status, String contentType, String body, Map<String, String> headers)
      implements Reply {
    public Raw(int status, String contentType, String body) {
      this(status, contentType, body, Map.of());
    }

    public Raw withHeader(String name, String value) {
      Map<String, String> more = new HashMap<>(headers);
      more.put(name, value);
      return new Raw(status, contentType, body, more);
    }
  }

  /** How Anthropic says that a subscription's five hours are used up. */
  static Raw claudeLimit(Instant reset) {
    return error(429, "This request would exceed your account's rate limit.")
        .withHeader("anthropic-ratelimit-unified-status", "rejected")
        .withHeader("anthropic-ratelimit-unified-reset", Long.toString(reset.getEpochSecond()))
        .withHeader("anthropic-ratelimit-unified-representative-claim", "five_hour");
  }

  /** How OpenAI says that a subscription's allowance is used up. */
  static Raw codexLimit(Instant reset) {
    var error =
        Map.of(
            "type",
            "usage_limit_reached",
            "plan_type",
            "plus",
            "resets_at",
            reset.getEpochSecond());
    return new Raw(429, "application/json", Json.write(Map.of("error", error)));
  }

  static Answer say(String text) {
    return calls().saying(text);
  }

  static Answer calls(Call... calls) {
    return new Answer("", List.of(calls), new Usage(100, 10, 0), Optional.empty());
  }

  static Raw error(int status, String message) {
    var error = Map.of("type", "error", "error", Map.of("message", message));
    return new Raw(status, "application/json", Json.write(error));
  }
}
