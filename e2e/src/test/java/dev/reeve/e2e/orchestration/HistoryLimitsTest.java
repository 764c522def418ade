package dev.reeve.e2e.orchestration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Temporal advises a new execution at 4,096 events, and ends one at 51,200. */
@Tag("orchestration")
@Tag("full")
@ExtendWith(SharedReeve.class)
class HistoryLimitsTest {
  private static final int ADVISED_EVENTS = 4_096;

  @Test
  void aLongChainOfCommandsRunsEachOnceAndInOrder(Reeve reeve) {
    int steps = Size.of(10, 500);
    Path project = reeve.machine().newDirectory();
    Path log = project.resolve("log");
    String yaml =
        IntStream.range(0, steps)
            .mapToObj(n ->
                "  s%d: { run: echo %<d >> log, needs: [%s] }\n"
                    .formatted(n, n == 0 ? "" : "s" + (n - 1)))
            .collect(Collectors.joining("", "steps:\n", ""));

    var run =
        ScenarioRun.start(
            reeve,
            ScenarioRun.define(reeve, yaml),
            Map.of("project", reeve.session("default").in(project).project().orElseThrow()));

    for (int done = 0; done < steps; done += 50) {
      int least = done;
      Wait.until(
          least + " steps have run",
          () -> Files.exists(log) && Files.readAllLines(log).size() > least);
    }
    run.await("succeeded");
    assertThat(log)
        .hasContent(
            IntStream.range(0, steps).mapToObj(n -> n + "\n").collect(Collectors.joining()));
    assertThat(historyLengths(run))
        .hasSizeGreaterThan(Size.of(0, 1))
        .allMatch(length -> length < ADVISED_EVENTS);
  }

  @Test
  void aFlowLoopsAcrossExecutions(Reeve reeve) {
    int loops = Size.of(2_000, 10_000);

    var run =
        ScenarioRun.of(
            reeve,
            """
            max-visits: 20000
            states:
              begin: { set: { n: 0 }, next: count }
              count:
                set: { n: "${{ vars.n + 1 }}" }
                next:
                  - { if: vars.n == %d, to: done }
                  - { if: vars.n %% 1000 == 0, to: work }
                  - { to: count }
              work: { run: echo $N, env: { N: "${{ vars.n }}" }, next: count }
              done: { end: succeeded }
            result: ${{ vars.n }}
            """
                .formatted(loops));

    for (int done = 0; done < loops; done += 2_000) {
      int least = done;
      Wait.until(
          "it has looped " + least + " times", () -> run.step("count").number("visits") > least);
    }
    assertThat(run.await("succeeded").number("result")).isEqualTo(loops);
    assertThat(run.step("work").text("result/text")).isEqualTo(Integer.toString(loops - 1_000));
    assertThat(historyLengths(run))
        .hasSizeGreaterThan(1)
        .allMatch(length -> length < ADVISED_EVENTS);
  }

  /** Of each execution, from the last back to the first. */
  private static List<Integer> historyLengths(ScenarioRun run) {
    List<Integer> lengths = new ArrayList<>();
    String before = "workflowExecutionStartedEventAttributes/continuedExecutionRunId";
    List<Json> events = Json.parse(run.workflow("show", "--output", "json")).list("events");
    lengths.add(events.size());
    while (events.getFirst().has(before)) {
      events =
          Json.parse(
                  run.workflow(
                      "show", "--output", "json", "--run-id", events.getFirst().text(before)))
              .list("events");
      lengths.add(events.size());
    }
    return lengths;
  }
}
