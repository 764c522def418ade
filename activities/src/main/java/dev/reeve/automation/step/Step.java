package dev.reeve.automation.step;

import dev.reeve.base.config.YamlValue;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * One step of a pipeline, or what one state of a flow does.
 *
 * @param parallel how many items of a for-each work at once
 * @param timeout of each attempt
 * @param idempotent whether an attempt whose outcome is unknown may be repeated unasked
 * @param optional whether a pipeline goes on when it fails
 * @param source where it is written, for errors
 */
public record Step(
    String name,
    Work work,
    String role,
    List<String> needs,
    @Nullable Expression condition,
    @Nullable Expression forEach,
    int parallel,
    int retries,
    Duration retryDelay,
    @Nullable Duration timeout,
    boolean idempotent,
    boolean optional,
    List<Output> outputs,
    YamlValue source) {

  /** A file that the step must leave in its artifacts directory. With a schema, it is JSON. */
  public record Output(String name, String file, @Nullable JsonNode schema) {}

  /** All but the items of its for-each, which alone may use {@code item}. */
  public Stream<Expression> ownExpressions() {
    return Stream.concat(Stream.ofNullable(condition), Stream.ofNullable(forEach));
  }

  public Stream<Expression> workExpressions() {
    return work.task().expressions();
  }
}
