package dev.reeve.e2e.orchestration;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.shell;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("orchestration")
@ExtendWith(SharedReeve.class)
class FlowTest {
  @Test
  void aFlowWaitsForEventsAndTimersAndTakesEachEventOnce(Reeve reeve) {
    var run =
        ScenarioRun.of(
            reeve,
            """
            states:
              begin: { set: { sum: 0 }, next: listen }
              listen:
                event: [add, finish]
                next: [{ if: steps.listen.event == 'add', to: add }, { to: late }]
              add: { set: { sum: "${{ vars.sum + steps.listen.data.n }}" }, next: nap }
              nap: { sleep: 50ms, next: listen }
              late: { event: never, timeout: 100ms, on-timeout: done, next: begin }
              done: { end: succeeded }
            result: ${{ vars.sum }}
            """);
    String[] key = {"Idempotency-Key", unique("key")};

    run.post("signals", Map.of("event", "add", "data", Map.of("n", 2)), key).expect(200);
    run.post("signals", Map.of("event", "add", "data", Map.of("n", 2)), key).expect(200);
    run.post("signals", Map.of("event", "add", "data", Map.of("n", 5))).expect(200);
    assertThat(run.post("signals", Map.of("event", "finnish")).expectProblem(400, "unknown_event"))
        .contains("\"finish\"?");
    reeve.run("runs", "signal", run.id(), "finish").expect(0);

    assertThat(run.await("succeeded").number("result")).isEqualTo(7);
    run.post("signals", Map.of("event", "add")).expectProblem(409, "run_ended");
  }

  @Test
  void aLoopWithoutEndFailsAtItsBound(Reeve reeve) {
    var run = ScenarioRun.of(reeve, "{max-visits: 25, states: {round: {next: round}}}");

    assertThat(run.await("failed").text("errorCode")).isEqualTo("too_many_visits");
    assertThat(run.step("round").number("visits")).isEqualTo(25);
  }

  @Test
  void aFlowThatReachedItsFailedEndIsNotRetried(Reeve reeve) {
    var run = ScenarioRun.of(reeve, "states: {done: {end: failed}}");
    run.await("failed");

    run.post("retry", "").expectProblem(409, "run_at_its_end");
  }

  @Test
  void theCommandKeepsACardOnScreenWhileAnEarlierStepRaisesAnother(Reeve reeve) throws IOException {
    String name =
        ScenarioRun.define(
            reeve,
            "steps: {wait: {event: go}, late: {needs: wait, approval: Late}, early: {approval: Early}}");
    Command cli = reeve.start("scenarios", "run", name);
    var run = new ScenarioRun(reeve, cli.awaitOutput("Run (run_\\w+)"));
    cli.awaitOutput("Sign off\\?");
    run.post("signals", Map.of("event", "go")).expect(200);
    cli.awaitOutput("late: waiting");

    cli.type("y");
    cli.awaitOutput("(?s)early: succeeded");
    assertThat(run.step("late").text("status")).isEqualTo("waiting");
    cli.awaitOutput("(?s)Late.*Sign off\\?");
    cli.type("y");
    cli.finish().expect(0);
  }

  @Test
  void endingItsWorkflowStopsARunAndARetryStartsAnother(Reeve reeve) {
    var run = ScenarioRun.of(reeve, "states: {ask: {approval: Go, end: succeeded}}");

    for (String verb : List.of("terminate", "cancel")) {
      Card card = run.awaitCard("ask");
      run.workflow(verb);
      run.await("stopped");
      assertThat(card.status()).isEqualTo("withdrawn");
      run.post("retry", "").expect(200);
    }

    run.awaitCard("ask").approve();
    run.await("succeeded");
  }

  @Test
  void theReleaseExampleRedraftsItsNotesAndTagsWhatWasSignedOff(Reeve reeve) throws IOException {
    Path project = ScenarioRun.repository(reeve);
    Script script =
        reeve
            .provider()
            .script(prompt ->
                prompt.step() > 0
                    ? say("Drafted.")
                    : calls(
                        shell(
                            "echo '\"# %s notes\"' > $REEVE_ARTIFACTS/notes.json"
                                .formatted(
                                    prompt.text().contains("too long") ? "Short" : "Long"))));
    String name =
        ScenarioRun.define(
            reeve,
            Files.readString(Path.of("../docs/examples/release.yaml"))
                    .replace("npm test", "test -e README")
                + "role: "
                + reeve.role("chat", script));

    Command cli =
        reeve.start(
            "scenarios", "run", name, "--dir", project.toString(), "--input", "version=1.4.0");
    cli.awaitOutput("(?s)Long notes.*Sign off\\?");
    cli.type("n too long");
    cli.awaitOutput("(?s)Short notes.*Sign off\\?");
    cli.type("y");

    assertThat(cli.finish().expect(0)).contains("git push origin v1.4.0");
    assertThat(ScenarioRun.git(reeve, project, "tag -n")).containsPattern("v1.4.0 +# Short notes");
  }
}
