package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.deleteIssue;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("core")
@ExtendWith(SharedReeve.class)
class CompactionTest {
  private static final String TASK = "File every issue, and keep the word marmalade in mind.";
  private static final String SUMMARY = "Several issues are filed.";
  private static final int CHARACTERS_PER_TOKEN = 4;

  @Test
  void aConversationThatOutgrowsTheWindowIsCompactedAndStaysSoAcrossAPark(Reeve reeve) {
    int steps = Size.of(12, 100);
    String issue = unique("issue");
    var step = new AtomicInteger();
    Script script =
        reeve
            .provider()
            .script(prompt -> {
              if (isSummaryRequest(prompt)) {
                return say(SUMMARY);
              }
              int next = step.getAndIncrement();
              if (next < steps) {
                return calls(fileIssue(issue + "/" + next)).saying("Thinking. ".repeat(300));
              }
              return next == steps ? calls(deleteIssue(issue)) : say("Done.");
            });
    Session session =
        reeve.session(
            reeve.role(
                "tiny",
                script,
                "profile: autonomous",
                "rules: [{ tool: mcp__tracker__delete_issue, effect: ask }]"));

    Card card = session.park(TASK);
    Prompt beforePark = script.lastPrompt();
    int paidBeforePark = script.prompts().size();
    card.approve();

    assertThat(session.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(session.events("context.compacted")).isNotEmpty();
    assertThat(script.prompts())
        .allSatisfy(prompt ->
            assertThat(prompt.body().toString())
                .hasSizeLessThan(Reeve.TINY_WINDOW * CHARACTERS_PER_TOKEN));
    assertThat(script.prompts()).hasSize(paidBeforePark + 1);
    assertThat(script.lastPrompt().parts())
        .startsWith(beforePark.parts().toArray(Prompt.Part[]::new));
    assertThat(script.lastPrompt().userTexts().getFirst()).contains(SUMMARY, TASK);
    assertThat(session.events("action.started")).hasSize(steps + 1);
    assertThat(IntStream.range(0, steps).map(index -> reeve.tracker().effects(issue + "/" + index)))
        .containsOnly(1);
  }

  @Test
  void aProviderThatRefusesTheLengthGetsACompactedConversation(Reeve reeve) {
    Script script =
        reeve
            .provider()
            .script(prompt -> {
              if (isSummaryRequest(prompt)) {
                return say(SUMMARY);
              }
              if (prompt.body().toString().length() > 20_000) {
                return Reply.error(400, "This model's maximum context length is 5000 tokens.");
              }
              return say(
                  prompt.userTexts().equals(List.of("Talk.")) ? "Words. ".repeat(4_000) : "Done.");
            });
    Session session = reeve.session(script);
    session.complete("Talk.");

    assertThat(session.complete(TASK)).isEqualTo("Done.");

    assertThat(String.join(" ", script.lastPrompt().userTexts()))
        .containsSubsequence(SUMMARY, TASK);
  }

  private static boolean isSummaryRequest(Prompt prompt) {
    return prompt.tools().isEmpty();
  }
}
