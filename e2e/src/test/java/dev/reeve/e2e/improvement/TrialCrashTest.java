package dev.reeve.e2e.improvement;

import static dev.reeve.e2e.outside.Reply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("improvement")
@ExtendWith(SharedReeve.class)
class TrialCrashTest {
  private static final String MANIFEST =
      """
      parallel: 1
      policy: {replicates: 1, min-pairs: 3, confidence: 0.8}
      tasks:
        first: {prompt: First task., check: grep hello $REEVE_ANSWER}
        second: {prompt: Second task., check: grep hello $REEVE_ANSWER}
        third: {prompt: Third task., check: grep hello $REEVE_ANSWER}
      """;

  private final Hold hold = new Hold();

  @Tag("full")
  @Test
  void aKillMidTrialRerunsNoFinishedTrial() throws IOException {
    try (var reeve = new Reeve()) {
      reeve.configure("timing: { sweep: 500ms, heartbeat-timeout: 3s }");
      reeve.up();
      Script model = model(reeve);
      String id = startAndAwaitTheMiddle(reeve, model);
      Json before = new Bench(reeve).show(id).list("pairs").getFirst();

      reeve.server().process().destroyForcibly();
      reeve.server().finish();
      hold.release();
      reeve.up();

      Json card = new Bench(reeve).await(id);
      assertThat(card.text("verdict")).as(card.toString()).isEqualTo("promote");
      assertThat(card.list("pairs").getFirst()).isEqualTo(before);
      assertThat(tasksAsked(model))
          .as("only the call that was cut off is made again")
          .isEqualTo(Map.of("First task.", 2L, "Second task.", 3L, "Third task.", 2L));
      assertThat(reeve.api().list("/runs")).hasSize(6);
    }
  }

  /** The history is also left in target, for the replay test of a later release. */
  @Test
  void aWorkflowThatForgetsAllRerunsNoTrialAndItsHistoryHoldsOnlyIds(Reeve reeve)
      throws IOException {
    Script model = model(reeve);
    String id = startAndAwaitTheMiddle(reeve, model);

    reeve.workflow("reset", "comparison/" + id, "--type", "FirstWorkflowTask", "--reason", "test");
    hold.release();

    assertThat(new Bench(reeve).await(id).text("verdict")).isEqualTo("promote");
    assertThat(tasksAsked(model))
        .isEqualTo(Map.of("First task.", 2L, "Second task.", 2L, "Third task.", 2L));
    reeve.workflow("result", "comparison/" + id);
    String history = reeve.workflow("show", "comparison/" + id, "-o", "json");
    Files.writeString(Path.of("target", "comparison.json"), history);
    assertThat(Json.parse(history).node().findValues("data"))
        .map(data -> new String(Base64.getDecoder().decode(data.asString()), UTF_8))
        .anyMatch(payload -> payload.contains(id))
        .noneMatch(payload -> payload.contains("task.") || payload.contains("hello"));
  }

  private Script model(Reeve reeve) {
    return reeve
        .provider()
        .script(prompt -> {
          if (!Bench.isCandidate(prompt)) {
            return say("no");
          }
          return prompt.userTexts().contains("Second task.")
              ? say("hello").heldBy(hold)
              : say("hello");
        });
  }

  private String startAndAwaitTheMiddle(Reeve reeve, Script model) {
    var bench = new Bench(reeve);
    String id = bench.start(bench.request(model, MANIFEST));
    hold.awaitArrival();
    Wait.until("three trials have finished", () -> bench.show(id).number("finished") == 3);
    return id;
  }

  private static Map<String, Long> tasksAsked(Script model) {
    return model.prompts().stream()
        .collect(
            Collectors.groupingBy(prompt -> prompt.userTexts().getFirst(), Collectors.counting()));
  }
}
