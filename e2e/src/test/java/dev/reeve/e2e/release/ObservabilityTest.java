package dev.reeve.e2e.release;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Call.fileIssue;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static dev.reeve.e2e.release.People.invite;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.release.People.Person;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("release")
@ExtendWith(SharedReeve.class)
class ObservabilityTest {
  @Test
  void metricsCountFromTheirFirstReading(Reeve reeve) {
    Api viewer = invite(reeve, "viewer").api();
    assertThat(viewer.get("/metrics").body()).contains("reeve_database_up 1", "jvm_memory_used");
    Script script = reeve.provider().script(say("Hello.").using(70, 11, 0));
    Session session = reeve.session(script);

    session.complete("Hello?");

    String turn =
        "reeve_turn_duration_seconds_count{role=\"%s\",status=\"completed\"} 1"
            .formatted(session.role());
    Wait.until("the turn is counted", () -> viewer.get("/metrics").body().contains(turn));
    assertThat(viewer.get("/metrics").body())
        .contains(
            "reeve_model_tokens_total{kind=\"output\",purpose=\"agent\",runtime=\"native:chat/%s\"} 11"
                .formatted(script.name()),
            "reeve_turn_duration_seconds_bucket{",
            "route=\"/api/v1/metrics\"")
        .doesNotContain(session.id());
  }

  @Test
  void theAuditSaysWhoAskedWhoDecidedAndWhatRan(Reeve reeve) {
    Person operator = invite(reeve, "operator");
    Person approver = invite(reeve, "approver");
    String issue = unique("issue");
    String role =
        reeve.role(
            "chat",
            reeve.provider().script(calls(fileIssue(issue)), say("Filed.")),
            "profile: manual");
    var session = new Session(operator.api(), unique("session"), role, Optional.empty());
    new Card(approver.api(), session.park("File it.").id())
        .decide(Map.of("decision", "approve", "reason", "=1+1"))
        .expect(200);
    session.awaitAnswer(1);

    String route = "/audit?session=" + session.id();
    List<Json> entries = approver.api().get(route).body().lines().map(Json::parse).toList();
    assertThat(entries)
        .extracting(entry -> entry.text("type"), entry -> entry.node().path("by").asString(""))
        .containsExactlyInAnyOrder(
            tuple("api.request", operator.name()),
            tuple("approval.requested", ""),
            tuple("approval.decided", approver.name()),
            tuple("approval.settled", approver.name()),
            tuple("action.started", ""),
            tuple("action.finished", ""));
    assertThat(entries.toString()).contains(issue, "\"=1+1\"");
    assertThat(approver.api().get(route + "&format=csv").body()).contains(",\"'=1+1\"\r\n");
    assertThat(approver.api().get(route + "&until=2020-01-01").body()).isEmpty();
    approver.api().get("/audit?since=yesterday").expectProblem(400, "invalid_query");
  }

  @Test
  @Tag("full")
  void theCommandLinePrintsBoth(Reeve reeve) {
    Person viewer = invite(reeve, "viewer");
    reeve.api().delete("/tokens/" + viewer.name());

    assertThat(reeve.run("audit", "--since", "2020-01-01T01:00+01:00").expect(0).lines())
        .map(Json::parse)
        .filteredOn(entry -> entry.toString().contains(viewer.name()))
        .extracting(entry -> entry.text("type"))
        .containsExactly("token.created", "api.request", "token.revoked");
    assertThat(reeve.run("audit", "--csv").expect(0)).startsWith("\uFEFF\"at\",\"type\",\"by\"");
    assertThat(reeve.run("metrics").expect(0)).contains("reeve_approvals_pending");
  }
}
