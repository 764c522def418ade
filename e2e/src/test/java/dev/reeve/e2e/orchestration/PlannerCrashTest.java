package dev.reeve.e2e.orchestration;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;
import static dev.reeve.e2e.orchestration.Planning.HOPS;
import static dev.reeve.e2e.orchestration.Planning.good;
import static dev.reeve.e2e.orchestration.Planning.hopOf;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Hold;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.stack.Tools;
import dev.reeve.stack.fixture.TestServers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Reeve is killed on servers that live on, so that Redis is wiped only where a test says so. */
@Tag("orchestration")
@Tag("full")
class PlannerCrashTest {
  private final TestServers servers = TestServers.shared();
  @AutoClose private final Reeve reeve = new Reeve();

  @BeforeEach
  void start() {
    String namespace = unique("namespace");
    var temporal = new Temporal(reeve, servers.temporalAddress());
    temporal.run("operator", "namespace", "create", "-n", namespace).expect(0);
    until("it is served", () -> temporal.run("workflow", "count", "-n", namespace).code() == 0);
    reeve.configure(
        """
        servers: { postgres: "%s", redis: "%s", temporal: "%s", temporal-namespace: %s }
        timing: { sweep: 500ms, heartbeat-timeout: 3s }
        """
            .formatted(servers.newDatabase(), servers.redisUrl(), temporal.address(), namespace));
    reeve.up();
  }

  /** One kill meets a plan after each hop, and one between an answer and its re-prompt's. */
  @Test
  void onlyTheCallThatAKillCutsOffIsMadeAgain() {
    List<Hold> holds = new ArrayList<>();
    List<Planning> plans = new ArrayList<>();
    for (String cut : HOPS.subList(1, HOPS.size())) {
      var hold = new Hold();
      holds.add(hold);
      Script model =
          reeve
              .provider()
              .script(prompt ->
                  hopOf(prompt).equals(cut)
                      ? good(prompt, "default").heldBy(hold)
                      : good(prompt, "default"));
      plans.add(Planning.begin(reeve, model));
    }
    var hold = new Hold();
    holds.add(hold);
    Script forgetful =
        reeve
            .provider()
            .script(prompt -> {
              if (Planning.isSecondTry(prompt)) {
                return good(prompt, "default").heldBy(hold);
              }
              return hopOf(prompt).equals("capabilities")
                  ? say(Planning.capabilities(2))
                  : good(prompt, "default");
            });
    Planning reprompted = Planning.begin(reeve, forgetful);
    holds.forEach(Hold::awaitArrival);

    kill();
    holds.forEach(Hold::release);
    for (int i = 0; i < plans.size(); i += 2) {
      wipeSnapshot(plans.get(i));
    }
    reeve.up();

    for (int i = 0; i < plans.size(); i++) {
      assertThat(plans.get(i).awaitCard().show().text("subject")).contains("← task-1, task-2");
      List<String> expected = new ArrayList<>(HOPS);
      expected.add(i + 1, HOPS.get(i + 1));
      assertThat(plans.get(i).hopsCalled()).isEqualTo(expected);
    }
    assertThat(reprompted.awaitCard().show().text("kind")).isEqualTo("sign_off");
    assertThat(forgetful.prompts().stream().filter(prompt -> !Planning.isSecondTry(prompt)))
        .map(Planning::hopOf)
        .isEqualTo(HOPS);
  }

  /** A pause holds the next hop back, so that no kill cuts a call off. */
  @Test
  void aPlanThatIsKilledAfterEachHopInTurnCallsEachOnce() {
    List<Hold> holds = Stream.generate(Hold::new).limit(HOPS.size()).toList();
    Script model =
        reeve
            .provider()
            .script(
                prompt -> good(prompt, "default").heldBy(holds.get(HOPS.indexOf(hopOf(prompt)))));
    Planning plan = Planning.begin(reeve, model);

    for (int hop = 0; hop < HOPS.size(); hop++) {
      holds.get(hop).awaitArrival();
      reeve.api().post("/pause", "{}").expect(200);
      holds.get(hop).release();
      assertThat(plan.await("waiting").list("details/hops")).hasSize(hop + 1);
      kill();
      if (hop % 2 == 1) {
        wipeSnapshot(plan);
      }
      reeve.up();
      reeve.api().post("/resume", "{}").expect(200);
    }

    Json card = plan.awaitCard().show();
    assertThat(card.text("subject")).contains("← task-1, task-2", "Concern: No docs");
    assertThat(reeve.api().cardsAbout(plan.id())).hasSize(1);
    assertThat(plan.hopsCalled()).isEqualTo(HOPS);
  }

  private void kill() {
    reeve.server().process().destroyForcibly();
    reeve.server().finish();
  }

  /** The server is shared with other tests. */
  private void wipeSnapshot(Planning plan) {
    String deleted =
        reeve
            .machine()
            .run(
                Tools.from(System.getenv()).program("redis-cli").toString(),
                "-u",
                servers.redisUrl().replace("//:", "//default:"),
                "eval",
                "return redis.call('del', unpack(redis.call('keys', ARGV[1])))",
                "0",
                "*:plan:" + plan.id())
            .expect(0);
    assertThat(deleted.strip()).isEqualTo("1");
  }
}
