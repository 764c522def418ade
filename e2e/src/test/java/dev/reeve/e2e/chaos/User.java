package dev.reeve.e2e.chaos;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.chaos.Expected.Turn;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/** Works in one project: talks to a session for a few turns or runs a pipeline, and so on. */
final class User {
  /** Takes the agent's role and its command. A step that was cut off asks before its retry. */
  static final String PIPELINE =
      """
      role: %s
      inputs: { first: , prompt: , left: , right: , last: }
      steps:
        first: { tool: mcp__tracker__file_issue, with: { title: "${{ inputs.first }}" }, retries: 1, retry-delay: 1ms }
        agent: { needs: first, prompt: "${{ inputs.prompt }}" }
        both:
          needs: first
          for-each: "[inputs.left, inputs.right]"
          env: { EFFECT: "${{ item }}" }
          run: |
            %s
        gate: { needs: [agent, both], approval: "Go on to ${{ inputs.last }}?" }
        last: { needs: gate, tool: mcp__tracker__file_issue, with: { title: "${{ inputs.last }}" } }
      """;

  private static final int LONGEST_PAUSE_MILLIS = 1_200;

  private final Stage stage;
  private final Client client;
  private final Expected expected;
  private final Quota quota;
  private final String name;
  private volatile String waitingFor = "";

  User(Stage stage, Quota quota, int number, Path workspace) {
    this.stage = stage;
    this.quota = quota;
    client = stage.client();
    expected = stage.expected();
    name = "u" + number;
    client.post("/projects", Map.of("path", workspace.toString(), "name", name)).expect(200);
  }

  /** The path of the session or run that it waits for, if any. */
  String waitingFor() {
    return waitingFor;
  }

  void work() throws InterruptedException {
    for (int job = 0; quota.take(); job++) {
      String id = name + "j" + job;
      RandomGenerator dice = stage.plan().dice(id);
      if (dice.nextInt(5) == 0) {
        runPipeline(id, dice);
      } else {
        converse(id, Effect.shared(job), dice);
      }
      stage.agent().forgetPrompts();
    }
  }

  private void converse(String session, Effect shared, RandomGenerator dice)
      throws InterruptedException {
    int turns = dice.nextInt(1, 6);
    for (int turn = 0; turn == 0 || (turn < turns && quota.take()); turn++) {
      String id = session + "t" + turn;
      List<Effect> effects = effects(id, dice);
      if (turn == 0 && dice.nextBoolean()) {
        effects.addFirst(shared);
      }
      Turn first = send(session, id, effects);
      if (dice.nextInt(3) == 0) {
        Thread.sleep(dice.nextInt(LONGEST_PAUSE_MILLIS));
        send(session, id + "more", effects(id + "more", dice));
      }
      if (dice.nextInt(6) == 0) {
        Thread.sleep(dice.nextInt(LONGEST_PAUSE_MILLIS));
        String stop = "/sessions/" + session + "/stop?turn=" + first.number();
        expected.stoppedTurns.put(
            first, client.post(stop, Map.of()).expect(200).number("lastSequence"));
      }
      await("/sessions/" + session, "idle");
    }
  }

  private Turn send(String session, String id, List<Effect> effects) {
    String text = request(id, effects);
    Json receipt =
        client
            .post(
                "/sessions/" + session + "/messages",
                Map.of("text", text, "role", stage.agent().role(), "project", name),
                "Idempotency-Key",
                id)
            .expect(202);
    var turn = new Turn(session, receipt.number("turn"));
    expected.messages.add(
        new Expected.Message(turn, receipt.text("messageId"), text, receipt.text("disposition")));
    return turn;
  }

  private void runPipeline(String id, RandomGenerator dice) throws InterruptedException {
    List<Effect> own =
        List.of(
            Effect.allowed(id + "first"),
            Effect.command(id + "left"),
            Effect.command(id + "right"),
            Effect.asked(id + "last"));
    expected.effects.addAll(own);
    var inputs =
        Map.of(
            "prompt", request(id, effects(id, dice)),
            "first", own.get(0).name(),
            "left", own.get(1).name(),
            "right", own.get(2).name(),
            "last", own.get(3).name());
    String run =
        client
            .post(
                "/scenarios/chaos/runs",
                Map.of("inputs", inputs, "project", name),
                "Idempotency-Key",
                id)
            .expect(202)
            .text("id");
    expected.pipelines.add(new Expected.Pipeline(run, own));
    if (dice.nextInt(6) == 0) {
      Thread.sleep(dice.nextInt(3 * LONGEST_PAUSE_MILLIS));
      expected.stoppedRuns.add(run);
      client.post("/runs/" + run + "/stop", Map.of()).expect(200);
    }
    await("/runs/" + run, "succeeded|failed|stopped");
  }

  private void await(String path, String statuses) throws InterruptedException {
    waitingFor = path;
    // However many users there are, their looks must leave the cores to the turns.
    Crew.await(
        Duration.ofMillis(25L * stage.plan().users()),
        () -> client.get(path).text("status").matches(statuses));
    waitingFor = "";
    stage.crew().progress();
  }

  private String request(String id, List<Effect> effects) {
    expected.effects.addAll(effects);
    return effects.stream().map(Effect::name).collect(Collectors.joining(" ", id + ": ", ""));
  }

  private static List<Effect> effects(String id, RandomGenerator dice) {
    List<Effect> effects = new ArrayList<>();
    for (int left = dice.nextInt(4); left > 0; left--) {
      String step = id + "s" + left;
      effects.add(
          switch (dice.nextInt(6)) {
            case 0 -> Effect.command(step);
            case 1, 2 -> Effect.asked(step);
            default -> Effect.allowed(step);
          });
    }
    return effects;
  }
}
