package dev.reeve.automation.scenario;

import com.google.common.base.Suppliers;
import dev.reeve.automation.step.Expression;
import dev.reeve.automation.step.Step;
import dev.reeve.base.config.Suggestion;
import dev.reeve.base.config.YamlValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds cycles, states that are never reached, and expressions that name what is not there. */
final class GraphCheck {
  private final Scenario scenario;
  private final Set<String> names;

  GraphCheck(Scenario scenario) {
    this.scenario = scenario;
    names = scenario.steps().keySet();
  }

  void run(YamlValue result) {
    Flow flow = scenario.flow();
    if (flow == null) {
      checkPipeline();
    } else {
      checkFlow(flow);
    }
    if (scenario.result() != null) {
      scenario
          .result()
          .expressions()
          .forEach(expression -> check(expression, result, _ -> true, false));
    }
  }

  private void checkPipeline() {
    for (Step step : scenario.steps().values()) {
      for (String need : step.needs()) {
        if (!names.contains(need)) {
          throw step.source()
              .error(
                  "needs \"%s\", which is no step. %s"
                      .formatted(need, Suggestion.among(need, names)));
        }
      }
    }
    Set<String> sound = new HashSet<>();
    names.forEach(name -> refuseCycle(name, new LinkedHashSet<>(), sound));
    for (Step step : scenario.steps().values()) {
      Supplier<Set<String>> before =
          Suppliers.memoize(
              () -> reached(step.needs(), name -> scenario.step(name).needs().stream()));
      check(step, name -> step.needs().contains(name) || before.get().contains(name));
    }
  }

  private void refuseCycle(String name, Set<String> path, Set<String> sound) {
    if (sound.contains(name)) {
      return;
    }
    if (!path.add(name)) {
      throw scenario
          .step(name)
          .source()
          .error(
              "it needs itself: %s > %s. For a loop, write a flow."
                  .formatted(
                      path.stream()
                          .dropWhile(step -> !step.equals(name))
                          .collect(Collectors.joining(" > ")),
                      name));
    }
    for (String need : scenario.step(name).needs()) {
      refuseCycle(need, path, sound);
    }
    path.remove(name);
    sound.add(name);
  }

  private void checkFlow(Flow flow) {
    Set<String> reached =
        reached(
            List.of(flow.start()),
            state -> flow.exitsOf(state).transitions().stream().map(Flow.Transition::to));
    for (Step state : scenario.steps().values()) {
      if (!reached.contains(state.name())) {
        throw state.source().error("nothing leads to this state from " + flow.start() + ".");
      }
      check(state, _ -> true);
      flow.exitsOf(state.name()).transitions().stream()
          .flatMap(transition -> Stream.ofNullable(transition.condition()))
          .forEach(condition -> check(condition, state.source(), _ -> true, false));
    }
  }

  private static Set<String> reached(List<String> from, Function<String, Stream<String>> edges) {
    Set<String> reached = new HashSet<>(from);
    Deque<String> next = new ArrayDeque<>(from);
    while (!next.isEmpty()) {
      edges.apply(next.remove()).filter(reached::add).forEach(next::add);
    }
    return reached;
  }

  private void check(Step step, Predicate<String> visible) {
    step.ownExpressions().forEach(expression -> check(expression, step.source(), visible, false));
    step.workExpressions()
        .forEach(expression -> check(expression, step.source(), visible, step.forEach() != null));
  }

  private void check(
      Expression expression, YamlValue where, Predicate<String> visible, boolean hasItem) {
    String start = "`" + expression.text() + "` ";
    Set<String> inputs = scenario.inputs().declared().keySet();
    for (String input : expression.uses("inputs")) {
      if (!input.equals(Expression.WHOLE) && !inputs.contains(input)) {
        throw where.error(
            start
                + "names the input \"%s\", which is not declared. %s"
                    .formatted(input, Suggestion.among(input, inputs)));
      }
    }
    for (String step : expression.uses("steps")) {
      if (step.equals(Expression.WHOLE)) {
        throw where.error(start + "must name a step, as in steps.build or steps['run-tests'].");
      }
      if (!names.contains(step)) {
        throw where.error(
            start
                + "names \"%s\", which is no step. %s"
                    .formatted(step, Suggestion.among(step, names)));
      }
      if (!visible.test(step)) {
        throw where.error(
            start + "names " + step + ", which may not have run yet. Add it to needs.");
      }
    }
    expression
        .references("steps")
        .flatMap(use -> ResultCheck.problemOf(use, scenario.step(use.field(0))).stream())
        .findFirst()
        .ifPresent(problem -> {
          throw where.error(start + problem);
        });
    if (!hasItem && !(expression.uses("item").isEmpty() && expression.uses("index").isEmpty())) {
      throw where.error(
          start + "uses item or index, which only the work of a step with for-each has.");
    }
  }
}
