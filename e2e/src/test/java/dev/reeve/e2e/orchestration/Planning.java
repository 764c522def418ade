package dev.reeve.e2e.orchestration;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * One plan, whose model is scripted. A good one makes three tasks, and the last needs the others.
 */
public record Planning(Reeve reeve, Script model, String id) {
  static final List<String> HOPS =
      List.of(
          "clarify",
          "scope",
          "decompose",
          "order",
          "capabilities",
          "roles",
          "outputs",
          "checks",
          "risk",
          "budget",
          "review");

  static Planning begin(Reeve reeve, Script model, String... settings) {
    var goal = Map.of("goal", "Ship the widget.", "role", reeve.role("chat", model, settings));
    return new Planning(reeve, model, reeve.api().post("/plans", goal).expect(202).text("id"));
  }

  static String hopOf(Prompt prompt) {
    return Json.parse(prompt.userTexts().getFirst().lines().findFirst().orElseThrow()).text("hop");
  }

  static boolean isSecondTry(Prompt prompt) {
    return prompt.userTexts().getFirst().contains("\nYou answered:");
  }

  /** The tasks go to this role. */
  public static Reply.Answer good(Prompt prompt, String role) {
    return Reply.say(
        switch (hopOf(prompt)) {
          case "clarify" -> "{\"objective\": \"A widget\", \"simple\": false, \"assumptions\": []}";
          case "scope" -> "{\"included\": [\"Code\"], \"excluded\": [\"Marketing\"]}";
          case "decompose" ->
              tasks(
                  3,
                  n -> "\"title\": \"Part %d\", \"instructions\": \"Make part %<d\"".formatted(n));
          case "order" ->
              tasks(3, n -> "\"needs\": " + (n == 3 ? "[\"task-1\", \"task-2\"]" : "[]"));
          case "capabilities" -> capabilities(3);
          case "roles" -> tasks(3, _ -> "\"role\": \"" + role + "\"");
          case "outputs" -> tasks(3, _ -> "\"outputs\": []");
          case "checks" ->
              tasks(
                  3,
                  n ->
                      n == 1
                          ? "\"checks\": [{\"criterion\": \"Built\", \"command\": \"touch checked\"}]"
                          : "\"checks\": []");
          case "risk" ->
              tasks(
                  3,
                  n ->
                      "\"risk\": \"%s\", \"riskReason\": \"Why\", \"approval\": false"
                          .formatted(n == 3 ? "high" : "low"));
          case "budget" ->
              tasks(
                  3,
                  _ ->
                      "\"estimate\": {\"calls\": 10, \"inputTokens\": 100000, \"outputTokens\": 5000}");
          default ->
              """
              {"concerns": ["No docs"], "rewordings": [{"id": "task-2", "instructions": "Keep ${{ 1 + 1 }}"}]}
              """;
        });
  }

  static String capabilities(int tasks) {
    return tasks(tasks, _ -> "\"capabilities\": [\"write_files\"]");
  }

  static String tasks(int count, IntFunction<String> fields) {
    return "{\"tasks\": "
        + IntStream.rangeClosed(1, count)
            .mapToObj(n -> "{\"id\": \"task-%d\", %s}".formatted(n, fields.apply(n)))
            .toList()
        + "}";
  }

  Json show() {
    return reeve.api().get("/plans/" + id).expect(200);
  }

  List<String> hopsCalled() {
    return model.prompts().stream().map(Planning::hopOf).toList();
  }

  Card awaitCard() {
    return Wait.forValue(
        id + " has a card",
        () ->
            Optional.of(show())
                .filter(plan -> plan.has("approvalId"))
                .map(plan -> new Card(reeve.api(), plan.text("approvalId")))
                .filter(card -> card.status().equals("pending")));
  }

  Json await(String status) {
    return Wait.forValue(
        id + " is " + status,
        () -> Optional.of(show()).filter(plan -> plan.text("status").equals(status)));
  }
}
