package dev.reeve.e2e.outside;

import dev.reeve.e2e.base.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A request that a scripted model received, in the same shape for every API.
 *
 * @param tools the names of those offered
 */
public record Prompt(Received received, String system, List<Part> parts, List<String> tools) {
  /** One piece of the conversation. */
  public sealed interface Part {}

  record User(String text) implements Part {}

  record Assistant(List<String> callIds) implements Part {}

  record Result(String callId, String text) implements Part {}

  public Json body() {
    return received.body();
  }

  /** The body as it was sent. */
  public String text() {
    return received.text();
  }

  /** The size of the body as it was sent. */
  public int bytes() {
    return received.bytes();
  }

  /** By their names in lower case. */
  public Map<String, String> headers() {
    return received.headers();
  }

  /** The API key or the token that came with it. */
  public String key() {
    return headers()
        .getOrDefault("x-api-key", headers().getOrDefault("authorization", "null"))
        .replace("Bearer ", "");
  }

  /** How many answers the conversation already holds. */
  public int step() {
    return only(Assistant.class).toList().size();
  }

  public List<String> userTexts() {
    return only(User.class).map(User::text).toList();
  }

  public List<String> toolResults() {
    return only(Result.class).map(Result::text).toList();
  }

  /** Providers refuse a conversation unless each call is followed at once by its one result. */
  boolean isWellFormed() {
    Set<String> open = new HashSet<>();
    for (Part part : parts) {
      if (part instanceof Result result ? !open.remove(result.callId()) : !open.isEmpty()) {
        return false;
      }
      if (part instanceof Assistant answer) {
        open.addAll(answer.callIds());
      }
    }
    return open.isEmpty() && !parts.isEmpty() && !(parts.getLast() instanceof Assistant);
  }

  private <T> Stream<T> only(Class<T> kind) {
    return parts.stream().filter(kind::isInstance).map(kind::cast);
  }
}
