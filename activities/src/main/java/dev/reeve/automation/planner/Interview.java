package dev.reeve.automation.planner;

import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.base.schema.OutputSchema;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Gets one hop's answer from a model. It keeps no state, and its questions follow from the draft
 * and the earlier answers alone, so a second run asks the same and finds them in the journal.
 */
final class Interview {
  /** Asks one question. */
  interface Model {
    String ask(String instructions, String question) throws InterruptedException;
  }

  /** How it ended. */
  sealed interface Outcome {}

  record Accepted(JsonNode answer) implements Outcome {}

  record Stuck(List<String> faults) implements Outcome {}

  private record Brief(
      String hop,
      String goal,
      @Nullable List<String> projectFiles,
      List<Roster.Member> roles,
      List<String> notes,
      @Nullable List<Task> tasksSentBack,
      Blueprint blueprint) {}

  private static final String INSTRUCTIONS =
      """
      You plan work that AI agents will do unattended, one hop at a time. You are given a JSON \
      object: the "goal", the "roles" that agents can have, "notes" from the person who set the \
      goal, which you follow, and the "blueprint" that earlier hops have made. Do this hop's part \
      and no other.\
      """;

  private Interview() {}

  static Outcome hold(Model model, Plans.Goal goal, Draft draft, Roster roster)
      throws InterruptedException {
    Hop hop = Hop.of(draft.stage(), draft.blueprint());
    var schema = new OutputSchema(hop.schema());
    String instructions =
        String.join(
            "\n\n", INSTRUCTIONS, hop.instructions(), OutputSchema.instruction(hop.schema()));
    var question =
        new StringBuilder(
            Json.write(
                new Brief(
                    Words.of(draft.stage()),
                    goal.text(),
                    goal.projectFiles(),
                    roster.members(),
                    draft.notes(),
                    draft.sentBack(),
                    draft.blueprint())));
    int repairs = 0;
    boolean reprompted = false;
    while (true) {
      String answer = model.ask(instructions, question.toString());
      question.append("\n\nYou answered:\n").append(answer).append("\n\n");
      switch (schema.judge(answer, repairs)) {
        case OutputSchema.Verdict.Invalid(String explanation) -> {
          return new Stuck(List.of(explanation));
        }
        case OutputSchema.Verdict.Repair(String request) -> {
          repairs++;
          question.append(request);
        }
        case OutputSchema.Verdict.Valid(JsonNode value) -> {
          List<String> faults = Faults.of(draft.stage(), value, draft.blueprint(), roster);
          if (faults.isEmpty()) {
            return new Accepted(value);
          }
          if (reprompted) {
            return new Stuck(faults);
          }
          reprompted = true;
          question
              .append("That answer cannot be used:\n- ")
              .append(String.join("\n- ", faults))
              .append("\nCorrect exactly that, and give the whole answer again.");
        }
      }
    }
  }
}
