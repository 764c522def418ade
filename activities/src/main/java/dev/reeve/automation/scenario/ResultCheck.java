package dev.reeve.automation.scenario;

import dev.reeve.automation.step.Expression;
import dev.reeve.automation.step.Reference;
import dev.reeve.automation.step.Step;
import dev.reeve.automation.step.StepStatus;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.db.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds what an expression expects of a step's result, and no result of that step can have. */
final class ResultCheck {
  private static final List<String> STATUSES =
      Stream.of(StepStatus.values()).map(Words::of).toList();

  private ResultCheck() {}

  /** The reference's path starts with the step's name. */
  static Optional<String> problemOf(Reference reference, Step step) {
    String field = reference.field(1);
    if (field.equals("status") && reference.comparedWith() != null) {
      return unless(STATUSES, reference.comparedWith(), "status of " + step.name());
    }
    List<String> outputs = step.outputs().stream().map(Step.Output::name).toList();
    return unless(fieldsOf(step), field, "field of the result of " + step.name())
        .or(() ->
            field.equals("outputs")
                ? unless(outputs, reference.field(2), "output of " + step.name())
                : Optional.empty());
  }

  private static Optional<String> unless(List<String> known, String name, String what) {
    return name.equals(Expression.WHOLE) || known.contains(name)
        ? Optional.empty()
        : Optional.of(
            "names \"%s\", which is no %s. %s"
                .formatted(name, what, Suggestion.among(name, known)));
  }

  private static List<String> fieldsOf(Step step) {
    Stream<String> own =
        step.forEach() != null
            ? Stream.of("items")
            : switch (step.work().kind()) {
              case PROMPT, RUN -> Stream.of("text", "outputs");
              case TOOL -> Stream.of("text");
              case APPROVAL, SIGN_OFF -> Stream.of("by", "reason");
              case SCENARIO -> Stream.of("result");
              case EVENT -> Stream.of("event", "data");
              case SLEEP, SET, NOTHING -> Stream.empty();
            };
    return Stream.concat(own, Stream.of("status", "visits", "error", "errorCode")).toList();
  }
}
