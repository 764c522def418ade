package dev.reeve.agent.harness;

import dev.reeve.base.schema.OutputSchema;
import dev.reeve.base.schema.OutputSchema.Verdict;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.History;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Holds the answer of any harness to the turn's schema, if it has one. */
public final class StructuredAnswers implements Harness {
  private final Harness harness;

  public StructuredAnswers(Harness harness) {
    this.harness = harness;
  }

  @Override
  public Outcome run(Turn turn) throws InterruptedException {
    History history = turn.journal().history();
    while (true) {
      Outcome outcome = harness.run(turn);
      Optional<JsonNode> schema = history.outputSchema();
      if (schema.isEmpty() || !(outcome instanceof Outcome.Completed answer)) {
        return outcome;
      }
      switch (new OutputSchema(schema.get()).judge(answer.text(), repairs(history))) {
        case Verdict.Valid valid -> {
          return new Outcome.Completed(answer.text(), valid.value());
        }
        case Verdict.Invalid invalid -> {
          return new Outcome.Failed("invalid_output", invalid.explanation());
        }
        case Verdict.Repair repair -> turn.journal().append(new Event.AgentTold(repair.request()));
      }
    }
  }

  private static int repairs(History history) {
    return (int) history.told().stream().filter(OutputSchema::asksForRepair).count();
  }
}
