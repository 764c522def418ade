package dev.reeve.e2e.control;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.AdmissionPolicy;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("control")
@ExtendWith(Deployment.Shared.class)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AdmissionTest {
  private static final String KEY = "Idempotency-Key";

  private Deployment deployment;
  private Reeve reeve;
  private AdmissionPolicy policy;
  private volatile int races;
  private volatile Hold racers;

  @BeforeEach
  void connect(Deployment shared) {
    deployment = shared;
    reeve = shared.reeve;
    policy = shared.policy;
  }

  @Test
  void thePolicyTheAcknowledgementAndTheCallbackShareOneCorrelationAndOtherRolesSeeNothing() {
    Script script = reeve.provider().script(_ -> say("Done."));
    Session session = deployment.routed(script);
    Session other = reeve.session(script);
    Hold deciding = policy.hold("First.");
    var first = async(() -> session.ask("First.", KEY, "one"));
    deciding.awaitArrival();
    reeve.api().get(session.path()).expectProblem(404, "session_not_found");

    deciding.release();

    Json result = first.join();
    Json admission = result.at("admission");
    assertThat(admission.node().propertyNames())
        .containsExactly(
            "admissionId", "inputSequence", "disposition", "lineageId", "activeResponseId");
    assertThat(admission.text("disposition")).isEqualTo("new_turn");
    assertThat(admission.has("activeResponseId")).isFalse();
    assertThat(policy.awaitCallback(result.text("messageId")).at("admission")).isEqualTo(admission);
    assertThat(session.send("First.", KEY, "one").at("admission")).isEqualTo(admission);
    assertThat(policy.requests(session.id()))
        .containsExactly(
            Json.parse(
                Json.write(
                    Map.of(
                        "sessionId",
                        session.id(),
                        "text",
                        "First.",
                        "admission",
                        admission.node()))));
    assertThat(session.texts("message.received", "messageId"))
        .containsExactly(result.text("messageId"));

    Json resumed =
        reeve.api().post(session.path() + "/messages", Map.of("text", "No role.")).expect(202);
    assertThat(resumed.text("admission/lineageId")).isNotEqualTo(admission.text("lineageId"));
    assertThat(other.ask("deny nothing").node().has("admission")).isFalse();
    assertThat(other.send("Again.").node().has("admission")).isFalse();
    assertThat(policy.requests(other.id())).isEmpty();
    assertThat(policy.callbacks(other.id())).isEmpty();
  }

  @Test
  void aDenialAFailureOrAHangUpStoresNothingAndFreesThePlace() throws IOException {
    Script script = reeve.provider().script(say("Done."));
    Session session = deployment.routed(script);

    assertThat(session.post("deny this").expectProblem(403, "admission_denied"))
        .contains("as scripted");
    session.post("garble this").expectProblem(503, "admission_unavailable");
    session.post("hang up on this").expectProblem(503, "admission_unavailable");
    Hold never = policy.hold("Abandoned.");
    try (var _ = sendOverOwnSocket(session, "Abandoned.")) {
      never.awaitArrival();
    }
    var denied = reeve.run("sessions", "send", session.id(), "--role", session.role(), "deny it");

    var garbled =
        reeve.run("sessions", "send", session.id(), "--role", session.role(), "garble it");

    assertThat(denied.expect(1) + denied.err()).contains("denied");
    assertThat(garbled.expect(1) + garbled.err()).contains("did not admit");
    reeve.api().get(session.path()).expectProblem(404, "session_not_found");
    assertThat(session.ask("Allowed.").text("admission/disposition")).isEqualTo("new_turn");
    assertThat(script.lastPrompt().userTexts()).containsExactly("Allowed.");
    assertThat(sequences(session)).containsExactly(1L, 2L, 3L, 4L, 5L, 6L, 7L);
  }

  @Test
  void aTurnWaitsForAReservedSteerButAStopDoesNot() {
    var answering = new Hold();
    var stuck = new Hold();
    Script script =
        reeve
            .provider()
            .script(prompt ->
                switch (prompt.userTexts().getLast()) {
                  case "Start." -> say("Started.").heldBy(answering);
                  case "Stick." -> say("Stuck.").heldBy(stuck);
                  default -> say("Took " + prompt.userTexts().getLast());
                });
    Session session = deployment.routed(script);
    Json start = session.send("Start.");
    answering.awaitArrival();
    Hold deciding = policy.hold("the steer");
    var steer = async(() -> session.ask("the steer"));
    deciding.awaitArrival();

    answering.release();
    session.await("model.answered", 1);
    assertThat(session.show().text("status")).isEqualTo("running");
    deciding.release();

    Json steered = steer.join();
    assertThat(steered.text("text")).isEqualTo("Took the steer");
    assertThat(steered.number("turn")).isOne();
    assertThat(steered.text("admission/disposition")).isEqualTo("active_steer");
    assertThat(steered.text("admission/activeResponseId")).isEqualTo(session.id() + "/1");
    assertThat(steered.text("admission/lineageId")).isEqualTo(start.text("admission/lineageId"));

    session.send("Stick.");
    stuck.awaitArrival();
    Hold overtaken = policy.hold("the late one");
    var late = async(() -> session.ask("the late one"));
    overtaken.awaitArrival();
    assertThat(session.stop().text("status")).isEqualTo("idle");
    overtaken.release();

    assertThat(late.join().text("text")).isEqualTo("Took the late one");
    assertThat(late.join().at("admission")).isEqualTo(policy.admissions(session.id()).getLast());
    assertThat(dispositions(session)).endsWith("new_turn", "active_steer", "new_turn");
  }

  @Test
  void aForkSharesNeitherTheReservationNorTheLineageOfItsOrigin() {
    Session origin = deployment.routed(reeve.provider().script(_ -> say("Done.")));
    origin.complete("First.");
    Hold deciding = policy.hold("In the origin.");
    var reserved = async(() -> origin.ask("In the origin."));
    deciding.awaitArrival();

    String id = reeve.api().post(origin.path() + "/fork", "").expect(201).text("session/id");
    var fork = new Session(reeve.api(), id, origin.role(), Optional.empty());
    Json forked = fork.ask("In the fork.").at("admission");
    deciding.release();

    assertThat(reserved.join().text("status")).isEqualTo("completed");
    assertThat(forked.text("disposition")).isEqualTo("new_turn");
    assertThat(policy.admissions(origin.id()))
        .map(admission -> admission.text("lineageId"))
        .doesNotHaveDuplicates()
        .doesNotContain(forked.text("lineageId"));
    assertThat(fork.texts("message.received", "text")).containsExactly("First.", "In the fork.");
    assertThat(origin.texts("message.received", "text"))
        .containsExactly("First.", "In the origin.");
  }

  @Test
  void aParentsTaskForItsChildIsAdmittedLikeAnyMessage() {
    Script child = reeve.provider().script(say("Done."));
    String role = deployment.routed(child).role();
    Script parent =
        reeve
            .provider()
            .script(
                calls(
                    Call.of("spawn_child", Map.of("role", role, "task", "deny the task")),
                    Call.of("spawn_child", Map.of("role", role, "task", "Do the task."))),
                calls(Family.WAIT),
                say("Over."));

    Session delegating = reeve.session(parent, "profile: autonomous", "tools: [spawn_child]");
    delegating.complete("Delegate.");

    assertThat(parent.lastPrompt().toolResults().getFirst()).contains("denied");
    assertThat(child.prompts()).map(Prompt::userTexts).containsExactly(List.of("Do the task."));
    assertThat(Family.children(delegating)).hasSize(1);
  }

  @Test
  void racesKeepTheirOrderAcrossAContinueAsNew() {
    Session session = racing();
    raceAndPark(session, 1).approve();
    awaitIdle(session);
    String firstRun = deployment.temporal.runId(session);

    Card card = raceAndPark(session, 2);
    Hold deciding = policy.hold("Across.");
    var across = async(() -> session.send("Across."));
    deciding.awaitArrival();
    // Large signals bring the history to the 4 MiB at which Temporal advises a new run.
    Path large = reeve.machine().newDirectory().resolve("large.json");
    reeve.machine().write(large, Json.write("x".repeat(1_500_000)));
    for (int i = 0; i < 3; i++) {
      deployment
          .temporal
          .workflow("signal", session, "--name", "wake", "--input-file", large.toString())
          .expect(0);
    }
    until("it continues as new", () -> !deployment.temporal.runId(session).equals(firstRun));
    deciding.release();
    assertThat(across.join().text("admission/disposition")).isEqualTo("next_turn_buffer");
    card.approve();

    awaitIdle(session);
    assertTakenInAdmittedOrder(session);
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void reservationsAndCallbacksSurviveAKillAndALapsedOneFreesItsPlace() throws SQLException {
    Session session = racing();
    policy.refuseCallbacks(true);
    Card card = raceAndPark(session, 1);
    Hold deciding = policy.hold("Cut off.");
    var cutOff = async(() -> session.post("Cut off.", KEY, "cut"));
    deciding.awaitArrival();
    Json reserved = policy.admissions(session.id()).getLast();

    reeve.kill();
    deployment.up();
    deciding.release();
    policy.refuseCallbacks(false);

    assertThat(cutOff).failsWithin(Wait.PATIENCE).withThrowableOfType(ExecutionException.class);
    assertThat(session.send("Cut off.", KEY, "cut").at("admission")).isEqualTo(reserved);
    card.approve();
    awaitIdle(session);
    assertTakenInAdmittedOrder(session);

    Hold slow = policy.hold("Too slow.");
    var tooSlow = async(() -> session.post("Too slow."));
    slow.awaitArrival();
    var next = async(() -> session.send("Behind it."));
    deployment.lapse(session);
    slow.release();
    tooSlow.join().expectProblem(410, "admission_expired");
    assertThat(next.join().text("admission/disposition")).isEqualTo("new_turn");
    awaitIdle(session);
    assertThat(session.texts("message.received", "text")).doesNotContain("Too slow.");
  }

  /** Its model waits while a race is on, then parks, and answers anything else at once. */
  private Session racing() {
    return deployment.routed(
        reeve
            .provider()
            .script(prompt ->
                prompt.userTexts().getLast().startsWith("race")
                        && prompt.toolResults().size() < races
                    ? calls(fileIssue(unique("issue"))).heldBy(racers)
                    : say("Done.")),
        "profile: manual");
  }

  /** Races messages into an idle session, and buffers two more behind the card that it parks on. */
  private Card raceAndPark(Session session, int round) {
    races = round;
    racers = new Hold();
    List<Json> raced =
        IntStream.range(0, Size.of(6, 40))
            .mapToObj(n -> async(() -> session.send("race " + round + "." + n).at("admission")))
            .toList()
            .stream()
            .map(CompletableFuture::join)
            .toList();
    racers.release();
    Card card = session.awaitCard(round);
    List<Json> buffered =
        List.of(session.send("Then.").at("admission"), session.send("Last.").at("admission"));

    assertThat(raced)
        .extracting(admission -> admission.text("disposition"))
        .containsOnly("new_turn", "active_steer")
        .containsOnlyOnce("new_turn");
    assertThat(buffered)
        .extracting(admission -> admission.text("disposition"))
        .containsOnly("next_turn_buffer");
    assertThat(raced)
        .extracting(admission -> admission.text("lineageId"))
        .containsOnly(buffered.getLast().text("lineageId"));
    return card;
  }

  private void assertTakenInAdmittedOrder(Session session) {
    List<Json> asked = policy.requests(session.id()).stream().distinct().toList();
    assertThat(sequences(session)).isSorted();
    assertThat(session.texts("message.received", "text"))
        .isEqualTo(asked.stream().map(request -> request.text("text")).toList());
    assertThat(session.texts("message.received", "messageId"))
        .map(message -> policy.awaitCallback(message).at("admission"))
        .isEqualTo(asked.stream().map(request -> request.at("admission")).toList());
  }

  private List<Long> sequences(Session session) {
    return policy.admissions(session.id()).stream().map(it -> it.number("inputSequence")).toList();
  }

  private List<String> dispositions(Session session) {
    return policy.admissions(session.id()).stream().map(it -> it.text("disposition")).toList();
  }

  private Socket sendOverOwnSocket(Session session, String text) throws IOException {
    String body = Json.write(Map.of("text", text, "role", session.role()));
    URI api = URI.create(reeve.api().url());
    var socket = new Socket(api.getHost(), api.getPort());
    String request =
        String.join(
            "\r\n",
            "POST /api/v1" + session.path() + "/messages HTTP/1.1",
            "Host: " + api.getAuthority(),
            "Authorization: Bearer " + reeve.token(),
            "Content-Type: application/json",
            "Content-Length: " + body.length(),
            "",
            body);
    socket.getOutputStream().write(request.getBytes(UTF_8));
    return socket;
  }

  private static void awaitIdle(Session session) {
    until(session.id() + " is idle", () -> session.show().text("status").equals("idle"));
  }

  private static <T> CompletableFuture<T> async(Supplier<T> request) {
    return CompletableFuture.supplyAsync(request, Thread::startVirtualThread);
  }
}
