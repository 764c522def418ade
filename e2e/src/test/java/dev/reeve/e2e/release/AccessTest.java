package dev.reeve.e2e.release;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static dev.reeve.e2e.release.People.invite;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.console.Browser;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.release.People.Person;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.BufferedReader;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("release")
@ExtendWith(SharedReeve.class)
class AccessTest {
  private static final List<String> LEVELS = List.of("viewer", "approver", "operator");
  private static final Map<String, String> APPROVE = Map.of("decision", "approve");

  private record Route(String method, String path, String level) {
    String name() {
      return method + " " + path.substring("/api/v1".length());
    }
  }

  @Test
  void everyRouteRefusesWhoeverIsBelowItsLevel(Reeve reeve) {
    List<Route> routes = routes(reeve);
    Person stranger = new Person("stranger", reeve.api().withToken("rvt_" + "0".repeat(64)));
    List<Person> people = List.of(invite(reeve, "viewer"), invite(reeve, "approver"));

    for (Route route : routes) {
      assertThat(send(stranger, route).status()).as(route.name()).isEqualTo(401);
      for (int level = 0; level < people.size(); level++) {
        Response response = send(people.get(level), route);
        if (level < LEVELS.indexOf(route.level())) {
          assertThat(response.status()).as(route.name()).isEqualTo(403);
          assertThat(response.expectProblem(403, "insufficient_level")).contains(route.level());
        } else {
          assertThat(response.status()).as(route.name()).isIn(200, 400, 404);
        }
      }
    }

    assertThat(routes).hasSizeGreaterThan(100);
    assertThat(routes)
        .filteredOn(route -> !route.method().equals("GET") && !route.level().equals("operator"))
        .extracting(route -> route.level() + " " + route.name())
        .containsExactlyInAnyOrder(
            "viewer POST /console/codes",
            "approver POST /approvals/{id}/decision",
            "approver POST /approvals/{id}/code",
            "approver DELETE /grants/{id}");
    assertThat(routes)
        .filteredOn(route -> route.level().equals("operator"))
        .extracting(Route::name)
        .contains("GET /tokens", "GET /secrets", "GET /logins/{name}", "GET /roles/{name}/prefix");
    people.getFirst().api().get("/%74okens").expectProblem(403, "insufficient_level");
  }

  @Test
  void aRefusalIsLoggedOnOneLine(Reeve reeve) {
    Person viewer = invite(reeve, "viewer");

    viewer.api().post("/sessions/a%0Aforged/stop", "{}").expectProblem(403, "insufficient_level");

    Wait.until("the line", () -> reeve.server().output().contains(viewer.name() + " was refused"));
    assertThat(reeve.server().output()).doesNotContain("\nforged");
  }

  @Test
  void aDecisionNamesItsMakerWhoCannotGrantBeyondASession(Reeve reeve) {
    Person approver = invite(reeve, "approver");
    Session session = filing(reeve);
    var card = new Card(approver.api(), session.park("File it.").id());

    new Card(invite(reeve, "viewer").api(), card.id())
        .decide(APPROVE)
        .expectProblem(403, "insufficient_level");
    for (String scope : List.of("project", "always")) {
      card.decide(Map.of("decision", "approve", "scope", scope))
          .expectProblem(403, "insufficient_level");
    }
    assertThat(card.status()).isEqualTo("pending");
    card.decide(Map.of("decision", "approve", "scope", "session")).expect(200);

    session.awaitAnswer(1);
    assertThat(card.show().text("decision/by")).isEqualTo(approver.name());
    assertThat(session.texts("approval.settled", "decidedBy")).containsExactly(approver.name());
  }

  @Test
  @Timeout(120)
  void aRevokedTokenLosesItsStreamAndItsConsoleCode(Reeve reeve) throws Exception {
    Person viewer = invite(reeve, "viewer");
    Session session = reeve.session(reeve.provider().script(_ -> say("Noted.")));
    session.complete("Before");
    assertThat(unlock(viewer, consoleCode(viewer)).expect(200).text("token"))
        .isEqualTo(viewer.token());
    String unused = consoleCode(viewer);
    BufferedReader stream = viewer.open(session.path() + "/events");
    assertThat(stream.readLine()).isEqualTo("id: 1");

    assertThat(reeve.api().delete("/tokens/" + viewer.name()).status()).isEqualTo(204);
    session.complete("Afterwards");

    assertThat(People.remainder(stream)).doesNotContain("Afterwards");
    viewer.api().get("/me").expectProblem(401, "unauthorized");
    unlock(viewer, unused).expectProblem(403, "invalid_code");
  }

  @Test
  @Tag("full")
  void aRevokedOperatorDoesNotHearHowATurnEnds(Reeve reeve) {
    Person operator = invite(reeve, "operator");
    var halfway = new Hold();
    Script script = reeve.provider().script(say("Not for those who have left.").heldBy(halfway));
    Session session = reeve.session(script);
    Map<String, String> message = Map.of("text", "Go", "role", session.role());
    var waiting =
        CompletableFuture.supplyAsync(
            () -> operator.api().post(session.path() + "/messages?wait=true", message));
    Wait.until("the model is asked", () -> !script.prompts().isEmpty());

    assertThat(operator.api().delete("/tokens/" + operator.name()).status()).isEqualTo(204);
    halfway.release();

    waiting.join().expectProblem(401, "unauthorized");
    session.awaitAnswer(1);
  }

  @Test
  @Tag("full")
  void anApprovalCodeNamesItsMakerAndEndsWithTheirToken(Reeve reeve) {
    Person leaver = invite(reeve, "approver");
    Person stayer = invite(reeve, "approver");
    Session session = filing(reeve);
    Card card = session.park("File it.");
    String code = approvalCode(leaver, card);
    reeve.api().delete("/tokens/" + leaver.name());

    signal(reeve, session, card, code);
    Wait.until(
        "the code is refused",
        () -> reeve.workflow("query", session, "--name", "status").contains("invalid_code"));
    assertThat(card.status()).isEqualTo("pending");

    signal(reeve, session, card, approvalCode(stayer, card));
    session.awaitAnswer(1);
    assertThat(card.show().text("decision/by")).isEqualTo(stayer.name() + ", through temporal");
  }

  @Test
  @Tag("full")
  void someoneWithoutTheHomeUsesTheCommandLine(Reeve reeve) {
    String name = unique("alice");
    String token = reeve.run("tokens", "create", name, "--level", "approver").expect(0).strip();
    Card card = filing(reeve).park("File it.");
    List<String> asAlice =
        List.of(
            "env",
            "REEVE_HOME=" + reeve.machine().newDirectory().resolve("none"),
            "REEVE_URL=" + reeve.api().url() + "/",
            "REEVE_API_TOKEN=" + token);

    assertThat(reeve.startUnder(asAlice, "tokens", "whoami").finish().expect(0))
        .contains(name, "approver");
    assertThat(reeve.startUnder(asAlice, "status").finish().expect(0)).contains("pending");
    assertThat(reeve.startUnder(asAlice, "approvals", "approve", card.id()).finish().expect(0))
        .contains("Decided by: " + name);
    Command.Exit refused = reeve.startUnder(asAlice, "pause").finish();
    assertThat(refused.code()).isOne();
    assertThat(refused.err()).contains("needs an operator's token");

    reeve.run("tokens", "revoke", name).expect(0);
    assertThat(reeve.startUnder(asAlice, "sessions", "list").finish().err()).contains("revoked");
    assertThat(reeve.run("tokens", "list").expect(0)).doesNotContain(name);
    assertThat(reeve.run("tokens", "list", "--all").expect(0)).contains(name).doesNotContain(token);
  }

  @Test
  @Tag("full")
  void theConsoleServesAViewerAndAnApprover(Reeve reeve) {
    Person approver = invite(reeve, "approver");
    Session session = filing(reeve);
    Browser.pass(
        reeve,
        "levels",
        Map.of(
            "viewer", invite(reeve, "viewer").token(),
            "approver", approver.token(),
            "approverName", approver.name(),
            "session", session.id(),
            "card", session.park("File it.").id()));
  }

  private static Session filing(Reeve reeve) {
    return reeve.session(
        reeve.provider().script(calls(fileIssue(unique("issue"))), say("Filed.")),
        "profile: manual");
  }

  private static List<Route> routes(Reeve reeve) {
    List<Route> routes = new ArrayList<>();
    reeve
        .api()
        .get("/openapi.json")
        .expect(200)
        .node()
        .path("paths")
        .forEachEntry((path, operations) ->
            operations.forEachEntry((method, operation) -> {
              if (!path.equals("/healthz")) {
                String level = operation.path("x-level").asString();
                routes.add(new Route(method.toUpperCase(Locale.ROOT), path, level));
              }
            }));
    return routes;
  }

  private static Response send(Person person, Route route) {
    String body = route.method().equals("GET") ? "" : "{}";
    return send(person, route.method(), route.path().replaceAll("\\{\\w+}", "404"), body);
  }

  private static Response send(Person person, String method, String path, String body) {
    HttpRequest request =
        person.request(path).method(method, HttpRequest.BodyPublishers.ofString(body)).build();
    HttpResponse<String> response =
        Unchecked.get(
            () -> person.api().http().send(request, HttpResponse.BodyHandlers.ofString()));
    return new Response(response.statusCode(), response.headers(), response.body());
  }

  private static String consoleCode(Person person) {
    return person.api().post("/console/codes", "{}").expect(200).text("code");
  }

  private static Response unlock(Person person, String code) {
    return send(person, "POST", "/console/unlock", Json.write(Map.of("code", code)));
  }

  private static String approvalCode(Person person, Card card) {
    return person.api().post("/approvals/" + card.id() + "/code", "{}").expect(200).text("code");
  }

  private static void signal(Reeve reeve, Session session, Card card, String code) {
    String input = Json.write(Map.of("approvalId", card.id(), "decision", "approve", "code", code));
    reeve.workflow("signal", session, "--name", "decide", "--input", input);
  }
}
