package dev.reeve.automation.step;

import dev.cel.common.ast.CelExpr;
import dev.cel.common.values.CelByteString;
import dev.cel.runtime.CelEvaluationListener;
import dev.reeve.base.failure.Failure;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * How much the expressions of one value may make. CEL bounds their loops, but not their memory. A
 * value counts as if written out, since a list that holds another twice is cheap only until then.
 */
final class Allowance {
  private static final long MOST = 64L << 20;
  private static final long PER_VALUE = 16;
  private static final Pattern PRECISION = Pattern.compile("%\\.(\\d{1,10})");
  private static final Set<String> PICKING = Set.of("_[_]", "_?_:_", "dyn");
  private static final Set<String> MULTIPLYING = Set.of("replace", "split", "join", "format");

  private long left = MOST;

  /** Charges an evaluation of the expression that has these nodes. */
  CelEvaluationListener meter(List<CelExpr.CelCall> multiplying) {
    Map<Long, Object> values = new HashMap<>();
    return (node, value) -> {
      if (makesItsValue(node)) {
        charge(value);
      }
      values.put(node.id(), value);
      // One such call could use up the memory, so it is judged once its last argument is known.
      for (CelExpr.CelCall call : multiplying) {
        if (call.args().getLast().id() == node.id()) {
          List<Object> arguments =
              call.args().stream().map(given -> values.getOrDefault(given.id(), "")).toList();
          Object target = values.getOrDefault(call.target().orElseThrow().id(), "");
          if (growth(call.function(), target, arguments) > left) {
            spend(MOST + 1);
          }
        }
      }
    };
  }

  static boolean multiplies(CelExpr.CelCall call) {
    return MULTIPLYING.contains(call.function())
        && call.target().isPresent()
        && !call.args().isEmpty();
  }

  void charge(Object value) {
    spend(PER_VALUE);
    switch (value) {
      case String text -> spend(text.length());
      case CelByteString bytes -> spend(bytes.size());
      case Collection<?> items -> items.forEach(this::charge);
      case Map<?, ?> map ->
          map.forEach((key, field) -> {
            charge(key);
            charge(field);
          });
      default -> {}
    }
  }

  /** Once it is used up it stays so, since {@code ||} and {@code &&} may swallow a failure. */
  private void spend(long amount) {
    left -= amount;
    if (left < 0) {
      throw Failure.invalid("expression_failed", "it makes more than 64 MiB of values.");
    }
  }

  private static boolean makesItsValue(CelExpr node) {
    return switch (node.getKind()) {
      case LIST, MAP -> true;
      case CALL -> !PICKING.contains(node.call().function()) && !accumulates(node.call());
      case NOT_SET, CONSTANT, IDENT, SELECT, STRUCT, COMPREHENSION -> false;
    };
  }

  /** A loop appends to its result, and each item was charged when it was made. */
  private static boolean accumulates(CelExpr.CelCall call) {
    return !call.args().isEmpty()
        && call.args().getFirst().identOrDefault().name().equals("@result");
  }

  private static long growth(String function, Object target, List<Object> arguments) {
    String first = arguments.getFirst() instanceof String text ? text : "";
    if (target instanceof Collection<?> items) {
      return (long) items.size() * first.length();
    }
    if (!(target instanceof String text)) {
      return 0;
    }
    if (function.equals("format")) {
      return PRECISION.matcher(text).results().mapToLong(it -> Long.parseLong(it.group(1))).sum();
    }
    long each =
        arguments.size() > 1 && arguments.get(1) instanceof String replacement
            ? replacement.length()
            : PER_VALUE;
    long found = occurrences(text, first);
    return each
        * (arguments.getLast() instanceof Long most && most >= 0 ? Math.min(most, found) : found);
  }

  private static long occurrences(String text, String part) {
    if (part.isEmpty()) {
      return text.length() + 1L;
    }
    long found = 0;
    for (int at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + part.length())) {
      found++;
    }
    return found;
  }
}
