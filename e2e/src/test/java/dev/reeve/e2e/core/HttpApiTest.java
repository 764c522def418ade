package dev.reeve.e2e.core;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("core")
@ExtendWith(SharedReeve.class)
class HttpApiTest {
  @Test
  void healthNeedsNoToken(Reeve reeve) {
    assertThat(reeve.api().getAnonymously("/healthz").expect(200))
        .isEqualTo(Json.parse("{\"status\": \"ok\", \"protocolVersion\": 1}"));
  }

  @Test
  void theOpenApiDocumentListsTheRoutesAndEachNeedsTheToken(Reeve reeve) {
    Json document = reeve.api().get("/openapi.json").expect(200);
    List<String> routes = List.copyOf(document.at("paths").node().propertyNames());
    Api stranger = reeve.api().withToken(reeve.token() + "x");

    assertThat(document.text("openapi")).startsWith("3.");
    assertThat(routes)
        .contains(
            "/api/v1/sessions/{id}/messages",
            "/api/v1/sessions/{id}/events",
            "/api/v1/sessions/{id}/stop",
            "/api/v1/approvals/{id}/decision",
            "/api/v1/grants/{id}",
            "/api/v1/projects");
    for (String route :
        Stream.concat(routes.stream(), Stream.of("/api/v1/openapi.json"))
            .filter(route -> !route.equals("/healthz"))
            .toList()) {
      String path = route.replaceAll("\\{\\w+}", "any");
      reeve.api().getAnonymously(path).expectProblem(401, "unauthorized");
      stranger.post(path.replace("/api/v1", ""), "{}").expectProblem(401, "unauthorized");
    }
  }

  @Test
  void theHomeAndItsTokenArePrivateAndNoLogHoldsASecret(Reeve reeve) throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(reeve.home())))
        .isEqualTo("rwx------");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(reeve.home().resolve("token"))))
        .isEqualTo("rw-------");
    assertThat(reeve.server().output()).doesNotContain(reeve.token(), Reeve.KEY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"text": "Hi."                          | malformed_json  | not valid JSON
          ["Hi."]                                 | malformed_json  | JSON object
          {}                                      | invalid_request | text
          {"text": " "}                           | invalid_request | text
          {"text": ["Hi."]}                       | invalid_request | text
          {"text": "a\\u0000b"}                   | invalid_request | text
          {"text": "Hi.", "rol": "default"}       | invalid_request | rol
          {"text": "Hi.", "role": "nobody"}       | unknown_role    | nobody
          {"text": "Hi.", "role": "../reeve"}     | unknown_role    | name
          {"text": "Hi.", "project": "nowhere"}   | unknown_project | nowhere
          {"text": "Hi."}                         | no_provider     | ANTHROPIC_API_KEY
          """)
  void aBadMessageNamesItsFaultAndCreatesNothing(
      String body, String code, String named, Reeve reeve) {
    String path = "/sessions/" + unique("session");

    assertThat(reeve.api().post(path + "/messages", body).expectProblem(400, code)).contains(named);

    reeve.api().get(path).expectProblem(404, "session_not_found");
  }

  @Test
  void badIdsQueriesAndSizesAreRefused(Reeve reeve) {
    Api api = reeve.api();
    for (String id : List.of("-dash", "a%20b", "a;b", "x".repeat(129))) {
      api.post("/sessions/" + id + "/messages", Map.of("text", "Hi."))
          .expectProblem(400, "invalid_id");
    }
    for (String id : List.of("a%2Fb", "%ff")) {
      api.get("/sessions/" + id).expectProblem(400, "bad_request");
    }
    for (String query :
        List.of("limit=0", "limit=501", "cursor=next", "status=asleep", "stauts=idle")) {
      assertThat(api.get("/sessions?" + query).expectProblem(400, "invalid_query"))
          .contains(query.substring(0, query.indexOf('=')));
    }
    api.post("/sessions/big/messages", Map.of("text", "x".repeat(1 << 20)))
        .expectProblem(413, "body_too_large");
    api.post("/approvals/none/decision", Map.of("decision", "approve"))
        .expectProblem(404, "approval_not_found");
    api.post("/sessions/none/stop", "").expectProblem(404, "session_not_found");
    api.get("/nothing").expectProblem(404, "not_found");
  }

  @Test
  void aBadDecisionLeavesTheCardPending(Reeve reeve) {
    Card card =
        reeve
            .session(reeve.provider().script(calls(fileIssue(unique("issue")))), "profile: manual")
            .park("File it.");

    assertThat(card.decide(Map.of("decision", "yes")).expectProblem(400, "invalid_request"))
        .contains("decision", "approve");
    assertThat(
            card.decide(Map.of("decision", "approve", "scope", "forever"))
                .expectProblem(400, "invalid_request"))
        .contains("scope");
    assertThat(card.decide(Map.of("decision", 0)).expectProblem(400, "invalid_request"))
        .contains("decision");

    assertThat(card.status()).isEqualTo("pending");
  }

  @Test
  void aSessionKeepsItsRole(Reeve reeve) {
    Session session = reeve.session(reeve.provider().script(say("Hello.")));
    session.complete("Hi.");

    reeve
        .api()
        .post(session.path() + "/messages", Map.of("text", "Hi.", "role", "default"))
        .expectProblem(409, "role_mismatch");
  }

  @Test
  void aMisspeltKeyInARoleIsAnErrorThatNamesItsLine(Reeve reeve) throws IOException {
    Session session =
        reeve.session(
            reeve.provider().script(say("Hello.")), "rules: [{ tool: shell, efect: deny }]");
    Path file = reeve.roleFile(session.role());

    String detail = session.post("Hi.").expect(400).text("detail");

    assertThat(detail).contains("brain/roles/" + session.role() + ".md:4", "efect", "effect");
    assertThat(reeve.api().get("/roles/" + session.role()).expect(200).text("error"))
        .isEqualTo(detail);
    reeve.machine().write(file, Files.readString(file).replace("efect", "effect"));
    assertThat(session.complete("Hi.")).isEqualTo("Hello.");
  }
}
