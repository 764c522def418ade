package dev.reeve.cli.screen;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EventViewTest {
  private static final String ANSWERED =
      "model.answered {'purpose': 'agent', 'text': 'It is done.'}";

  @Test
  void aStreamedAnswerIsCompletedAndNotRepeated() {
    assertThat(
            shown(
                "model.delta {'text': 'It is'}",
                ANSWERED,
                """
                turn.ended {'status': 'completed', 'text': 'It is done.',
                  'changedFiles': [{'path': 'a.sh', 'kind': 'added'}],
                  'usage': {'calls': 1, 'inputTokens': 200, 'cacheReadTokens': 1000,
                    'outputTokens': 5, 'microUsd': 12300}}\
                """))
        .isEqualTo(
            """
            It is done.

            Files changed:
              added     a.sh
            Cost: $0.0123; 1 model call, 1,200 tokens in (1,000 cached), 5 out
            """);
  }

  @Test
  void anAnswerWithMissedPiecesIsToldAgainInFull() {
    assertThat(shown("model.delta {'text': 'is do'}", ANSWERED)).isEqualTo("is do\nIt is done.\n");
  }

  @Test
  void internalAnswersAndUnknownEventsAreLeftOut() {
    assertThat(shown("model.answered {'purpose': 'policy', 'text': 'allow'}", "future {}"))
        .isEmpty();
  }

  @Test
  void longOutputShowsItsStartAndEnd() {
    assertThat(
            shown(
                "action.started {'call': 1, 'summary': 'seq 9'}",
                "action.finished {'call': 1, 'status': 'error', 'output': '"
                    + "1\\n2\\n3\\n4\\n5\\n6\\n7\\n8\\n9\\n'}"))
        .isEqualTo(
            "● seq 9\n  │ 1\n  │ 2\n  │ 3\n  ┆ 3 more lines\n  │ 7\n  │ 8\n  │ 9\n  failed\n");
  }

  @Test
  void outputOfCallsThatOverlapNamesItsCall() {
    assertThat(
            shown(
                "action.started {'call': 1, 'summary': 'one'}",
                "action.started {'call': 2, 'summary': 'two'}",
                "action.finished {'call': 1, 'status': 'ok', 'output': 'x'}"))
        .endsWith("  from one\n  │ x\n");
  }

  @Test
  void aCardIsAnnouncedOnceAndNamedIfOthersAreOpen() {
    String first = "approval.requested {'approvalId': 'a', 'summary': 'connect to a:443'}";
    assertThat(
            shown(
                first,
                "approval.requested {'approvalId': 'b', 'summary': 'connect to b:443'}",
                first,
                "approval.settled {'approvalId': 'a', 'status': 'approved', 'told': 'Retry.'}",
                "agent.told {'text': '[Reeve] Commit.'}"))
        .isEqualTo(
            """
            ? Waiting for approval: connect to a:443
            ? Waiting for approval: connect to b:443
            The request to connect to a:443 was approved.
              The command did not wait for that, so the agent is told.
            Told the agent: Commit.
            """);
  }

  /** Each event is its type, a space, and its data. */
  private static String shown(String... events) {
    return Printed.by(screen -> {
      var view = new EventView(screen);
      for (String event : events) {
        String[] parts = event.split(" ", 2);
        view.show(Printed.json("{'type': '" + parts[0] + "', 'data': " + parts[1] + "}"));
      }
    });
  }
}
