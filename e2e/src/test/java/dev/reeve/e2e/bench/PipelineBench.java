package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.bench.Goal.FLAT;
import static dev.reeve.e2e.bench.Measure.pause;
import static dev.reeve.e2e.bench.Measure.sizes;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.rig.Api;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a step of a pipeline costs, by the run's own start and end. */
@Order(7)
@ExtendWith(Stand.Shared.class)
final class PipelineBench {
  private static final String CALL = "tool: mcp__tracker__file_issue, with: { title: step }";

  @Test
  void run(Stand stand) {
    stand.warmUp();
    String role = stand.role(Stand.WIDE);
    var _ = duration(stand, role, chain(Size.of(1, 10)));
    for (int steps : sizes(1, 6)) {
      Table.Column column = stand.table.at(steps, "steps");
      column.millis("Each tool step of a chain", duration(stand, role, chain(steps)) / steps, FLAT);
      String items = IntStream.range(0, steps).boxed().toList().toString();
      String fan = "  all: { %s, for-each: \"%s\" }".formatted(CALL, items);
      column.millis("Each of a `for-each`", duration(stand, role, fan) / steps, FLAT);
    }
  }

  private static String chain(int steps) {
    return IntStream.range(0, steps)
        .mapToObj(n -> "  s%d: { %s, needs: [%s] }".formatted(n, CALL, n == 0 ? "" : "s" + (n - 1)))
        .collect(Collectors.joining("\n"));
  }

  private static double duration(Stand stand, String role, String steps) {
    String name = unique("scenario");
    stand
        .reeve
        .machine()
        .write(
            stand.reeve.home().resolve("brain/scenarios/" + name + ".yaml"),
            "role: " + role + "\nsteps:\n" + steps + "\n");
    Api api = stand.reeve.api();
    String id = api.post("/scenarios/" + name + "/runs", Map.of()).expect(202).text("id");
    Json run;
    do {
      pause(200);
      run = api.get("/runs/" + id).expect(200);
    } while (!run.has("endedAt"));
    assertThat(run.text("status")).as("%s", run).isEqualTo("succeeded");
    return Duration.between(
                Instant.parse(run.text("createdAt")), Instant.parse(run.text("endedAt")))
            .toNanos()
        / 1e6;
  }
}
