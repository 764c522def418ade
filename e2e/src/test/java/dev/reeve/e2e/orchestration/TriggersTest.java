package dev.reeve.e2e.orchestration;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Response;
import dev.reeve.e2e.rig.SharedReeve;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("orchestration")
@ExtendWith(SharedReeve.class)
class TriggersTest {
  private static final String ECHO =
      """
      inputs: { word: { type: string } }
      steps: { only: { set: { said: "${{ inputs.word }}" } } }
      result: ${{ inputs.word }}
      """;

  @AutoClose private final Outside outside = new Outside();
  private final String name = unique("triggered");
  private Reeve reeve;
  private Path file;

  @BeforeEach
  void storeTheSecret(Reeve shared) {
    reeve = shared;
    file = reeve.home().resolve("brain/scenarios/" + name + ".yaml");
    reeve.api().post("/secrets", Map.of("name", "HOOK_SECRET", "value", Outside.SECRET));
  }

  @AfterEach
  void leaveNothing() throws IOException {
    Files.deleteIfExists(file);
    reeve.api().delete("/secrets/HOOK_SECRET");
  }

  @Test
  void aScheduleFollowsItsFileAndAPauseFromTemporalHolds() throws IOException {
    String yearly =
        "triggers: { t: { cron: \"%s 1 jan *\", timezone: Asia/Tokyo, with: { word: hi } } }";
    write(ECHO + yearly.formatted("30 4"));
    var temporal = Temporal.embeddedIn(reeve);
    String id = "schedule/" + name + "/t";
    until("the sweep makes it", () -> temporal.run("schedule", "describe", "-s", id).code() == 0);
    assertThat(nextInTokyo()).endsWith("-01-01T04:30");

    temporal.run("schedule", "toggle", "-s", id, "--pause", "--reason", "Holiday").expect(0);
    write(ECHO + yearly.formatted("45 5"));
    assertThat(trigger().text("schedule/note")).isEqualTo("Holiday");
    Files.delete(file);
    assertThat(reeve.api().get("/triggers").body()).doesNotContain(name);
    assertThat(temporal.run("schedule", "describe", "-s", id).code()).isNotZero();
    write(ECHO + yearly.formatted("45 5") + notifying(""));
    assertThat(trigger().text("schedule/note")).isEqualTo("Holiday");
    Json policies =
        temporal.run("schedule", "describe", "-s", id, "-o", "json").json().at("schedule/policies");
    assertThat(policies.text("overlapPolicy")).endsWith("SKIP");
    assertThat(policies.text("catchupWindow")).isEqualTo("43200s");

    reeve.run("triggers", "resume", name, "t").expect(0);
    temporal.run("schedule", "delete", "-s", id).expect(0);
    assertThat(nextInTokyo()).endsWith("-01-01T05:45");
    write("steps: [broken");
    reeve.api().post(route() + "/fire", "{}");
    assertThat(outside.await(1).body().text("text")).contains("could not be started", ".yaml:1");
  }

  @Test
  void ticksAreSkippedWhileARunIsOpenAndGoOnAfterIt() throws IOException {
    write("steps: { wait: { approval: " + name + " } }\ntriggers: { t: { every: 1s } }");
    until("a tick is skipped", () -> trigger().number("schedule/skipped") > 0);
    until("the run asks", () -> !reeve.api().cardsAbout(name).isEmpty());
    assertThat(firings()).hasSize(1);
    var temporal = Temporal.embeddedIn(reeve);
    String tick = firings().getFirst().text("id");
    until(
        "the tick waits for its run",
        () -> temporal.payloadsOf(tick, "tick.json").contains("false"));
    reeve.api().cardsAbout(name).getFirst().approve();
    until("the next run asks", () -> reeve.api().cardsAbout(name).size() == 2);
    reeve.api().post(route() + "/pause", "{}");
    assertThat(reeve.run("triggers", "list").expect(0))
        .containsPattern(name + ".*every 1s +paused");
    reeve.api().cardsAbout(name).getLast().approve();
    assertThat(temporal.payloadsOf(tick, "tick.json")).contains("false", "true");
  }

  @Test
  void oneTickWaitsInTheQueueAndAUrlMayBeASecret() throws IOException {
    reeve
        .api()
        .post("/secrets", Map.of("name", "NOTICE_URL", "value", outside.server.url() + "/hidden"));
    write(
        """
        steps: { wait: { approval: %s } }
        triggers: { t: { every: 1s, overlap: queue } }
        notify: [{ to-secret: NOTICE_URL }]
        """
            .formatted(name));
    until("a tick finds the queue full", () -> trigger().number("schedule/skipped") > 0);
    // The next tick is far off, so only the queued one is left.
    write(Files.readString(file).replace("every: 1s", "every: 3650d"));
    var _ = trigger();
    until("the first run asks", () -> !reeve.api().cardsAbout(name).isEmpty());
    assertThat(firings()).hasSize(1);

    reeve.api().cardsAbout(name).getFirst().approve();
    until("the queued run asks", () -> reeve.api().cardsAbout(name).size() == 2);
    reeve.api().cardsAbout(name).getLast().approve();

    assertThat(outside.await(2).path()).isEqualTo("/hidden");
    assertThat(firings()).hasSize(2);
    reeve.api().delete("/secrets/NOTICE_URL");
  }

  @Test
  void aTimeThatTheClocksSkipOrRepeatHasOneRun() throws IOException {
    String newYork =
        "triggers: { t: { cron: \"%s *\", timezone: America/New_York, with: { word: hi } } }";
    write(ECHO + newYork.formatted("30 2 8-14 mar"));
    assertThat(trigger().list("schedule/next"))
        .anyMatch(next -> next.toString().contains("T07:00:00Z"));

    write(ECHO + newYork.formatted("30 1 2 nov"));
    var _ = trigger();
    var temporal = Temporal.embeddedIn(reeve);
    String id = "schedule/" + name + "/t";
    temporal
        .run(
            "schedule",
            "backfill",
            "-s",
            id,
            "--overlap-policy=BufferAll",
            "--start-time=2025-11-02T00:00:00Z",
            "--end-time=2025-11-03T00:00:00Z")
        .expect(0);

    String second = id + "-2025-11-02T06:30:00Z";
    until(
        "the second tick is over",
        () -> temporal.run("workflow", "result", "-w", second).code() == 0);
    assertThat(firings())
        .map(firing -> firing.text("id"))
        .containsExactly(id + "-2025-11-02T05:30:00Z");
  }

  @Test
  void aProjectThatIsNotThereShowsBeforeTheFirstTick() throws IOException {
    write("steps: { a: { run: ls } }\nproject: nowhere\ntriggers: { t: { cron: \"@yearly\" } }");

    assertThat(trigger().text("problem")).contains("nowhere");
  }

  @Test
  @Tag("full")
  void ticksThatTemporalSleptThroughDoNotPileUp() throws IOException {
    write("steps: { wait: { approval: " + name + " } }\ntriggers: { t: { every: 2s } }");
    until("the first run asks", () -> !reeve.api().cardsAbout(name).isEmpty());
    ProcessHandle temporal = reeve.server().descendants("temporal").getFirst();
    Instant awake = Instant.now().plusSeconds(8);

    reeve.machine().freeze(temporal);
    until("four ticks are due", () -> Instant.now().isAfter(awake));
    reeve.machine().thaw(temporal);

    until("they are skipped", () -> trigger().number("schedule/skipped") >= 3);
    assertThat(reeve.run("triggers", "show", name, "t").expect(0)).contains("every 2s", "Skipped");
    assertThat(reeve.run("triggers", "history", name, "t").expect(0)).containsOnlyOnce("run_");
    reeve.run("triggers", "pause", name, "t").expect(0);
    reeve.api().cardsAbout(name).getFirst().approve();
  }

  @Test
  void aGitHubDeliveryStartsOneRunAndItsResultIsPostedUntilItIsTaken() throws IOException {
    write(
        ECHO
            + hook("github", "events: issues.opened, if: event.n != 0")
            + notifying(", secret: HOOK_SECRET"));
    outside.refusals.set(1);
    String body = "{\"action\": \"opened\", \"n\": 1, \"word\": \"<!here> $(id) é\"}";
    String form = "payload=" + URLEncoder.encode(body, UTF_8).replace("+", "%20");

    String run = gitHub("issues", "d-1", form).expect(202).text("runId");
    Json again = gitHub("issues", "d-1", form).expect(200);
    assertThat(again.text("outcome") + again.text("runId")).isEqualTo("duplicate" + run);
    assertThat(gitHub("issues", "replayed", form).expect(200).text("runId")).isEqualTo(run);
    assertThat(
            List.of(
                gitHub("ping", "d-2", "{}"),
                gitHub("issue_comment", "d-3", body),
                gitHub("issues", "d-4", body.replace("opened", "closed")),
                gitHub("issues", "d-5", body.replace("1", "0"))))
        .allMatch(reply -> reply.expect(200).text("outcome").equals("ignored"));
    assertThat(firings()).hasSize(1);

    Outside.Post notice = outside.await(2);
    String id = notice.headers().apply("webhook-id");
    assertThat(outside.await(1).headers().apply("webhook-id")).isEqualTo(id);
    assertThat(notice.headers().apply("webhook-signature"))
        .isEqualTo(standard(id, notice.headers().apply("webhook-timestamp"), notice.text()));
    assertThat(notice.body().text("type")).isEqualTo("run.succeeded");
    assertThat(notice.body().text("data/result")).isEqualTo("<!here> $(id) é");
    assertThat(notice.body().text("text")).contains(run, "&lt;!here&gt;");
  }

  @Test
  void whatIsUnsignedStaleTooLargeOrTooFrequentStartsNothing() throws IOException {
    write(ECHO + hook("standard", "per-minute: 2") + notifying(", on: failed"));
    String body = "{\"word\": \"hi\"}";
    long now = Instant.now().getEpochSecond();

    gitHub("issues", "a", body).expectProblem(401, "invalid_signature");
    signed("a", now - 600, body).expectProblem(401, "invalid_signature");
    signed("a", now, "[]").expectProblem(400, "invalid_delivery");
    signed("a", now, " ".repeat(1 << 20) + body).expectProblem(413, "body_too_large");
    Outside.deliver(reeve, name + "/other", body, "a", "b").expectProblem(404, "webhook_not_found");
    assertThat(firings()).isEmpty();

    signed("a", now, "{}").expectProblem(400, "expression_failed");
    assertThat(outside.await(1).body().text("data/error")).contains("event.word");
    signed("b", now, body).expect(202);
    signed("c", now, body).expectProblem(429, "too_many_deliveries");
    signed("b", now, body).expect(200);
    signed("a", now, body).expect(202);

    reeve.api().delete("/secrets/HOOK_SECRET");
    signed("d", now, body).expectProblem(503, "webhook_unavailable");
    assertThat(trigger().text("problem")).contains("reeve secrets set HOOK_SECRET");
  }

  private static String hook(String signature, String more) {
    return "triggers: { t: { webhook: %s, secret: HOOK_SECRET, %s, with: { word: \"${{ event.word }}\" } } }"
        .formatted(signature, more);
  }

  private String notifying(String more) {
    return "\nnotify: [{ to: \"%s\"%s }]".formatted(outside.server.url(), more);
  }

  private Response gitHub(String event, String id, String body) {
    return Outside.fromGitHub(reeve, name + "/t", event, id, body);
  }

  private Response signed(String id, long time, String body) {
    return Outside.deliver(
        reeve,
        name + "/t",
        body,
        "webhook-id",
        id,
        "webhook-timestamp",
        Long.toString(time),
        "webhook-signature",
        standard(id, Long.toString(time), body));
  }

  private static String standard(String id, String time, String body) {
    return "v1," + Base64.getEncoder().encodeToString(Outside.mac(id + "." + time + "." + body));
  }

  /** In one step, since a sweep may look at any moment. */
  private void write(String text) throws IOException {
    Path draft = reeve.machine().write(file.resolveSibling("." + name), text);
    Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private String nextInTokyo() {
    return Instant.parse(trigger().text("schedule/next/0"))
        .atZone(ZoneId.of("Asia/Tokyo"))
        .toLocalDateTime()
        .toString();
  }

  private Json trigger() {
    return reeve.api().get(route()).expect(200);
  }

  private List<Json> firings() {
    return reeve.api().list(route() + "/firings");
  }

  private String route() {
    return "/triggers/" + name + "/t";
  }
}
