package dev.reeve.e2e.chaos;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.random.RandomGenerator;

/**
 * Deals faults from a shuffled deck that holds each kind once, up to two at a time. They are paced
 * by turns and not by the clock, so that a slow machine meets as many, each in the midst of work.
 */
final class Faults {
  private enum Harm {
    KILL,
    FREEZE,
    WIPE
  }

  private record Kind(Harm harm, List<? extends Target> targets) {}

  private static final int AT_ONCE = 2;
  private static final Duration LONGEST_AIM = Duration.ofSeconds(2);

  private final Plan plan;
  private final Cluster cluster;
  private final Crew crew;
  private final Agent agent;
  private final Quota quota;
  private final List<Kind> deck = new ArrayList<>();
  private final Set<Target> harmed = ConcurrentHashMap.newKeySet();
  private final AtomicInteger struck = new AtomicInteger();

  Faults(Stage stage, Cluster cluster, Quota quota) {
    plan = stage.plan();
    crew = stage.crew();
    agent = stage.agent();
    this.cluster = cluster;
    this.quota = quota;
    for (Harm harm : List.of(Harm.KILL, Harm.FREEZE)) {
      deck.add(new Kind(harm, cluster.workers));
      deck.add(new Kind(harm, cluster.apis));
      deck.add(new Kind(harm, List.of(cluster.temporal)));
      deck.add(new Kind(harm, List.of(cluster.postgres)));
      deck.add(new Kind(harm, List.of(cluster.redis)));
    }
    deck.add(new Kind(Harm.WIPE, List.of(cluster.redis)));
  }

  int struck() {
    return struck.get();
  }

  void deal() throws InterruptedException {
    RandomGenerator dice = plan.dice("faults");
    for (int n = 0; n < plan.faults() && quota.isOpen(); n++) {
      if (n % deck.size() == 0) {
        Collections.shuffle(deck, dice);
      }
      Kind kind = deck.get(n % deck.size());
      Target target = kind.targets().get(dice.nextInt(kind.targets().size()));
      var time = Duration.ofMillis(dice.nextLong(2 * Cluster.HEARTBEAT_TIMEOUT.toMillis()));
      // With both down, the wrong API process could come to hold the home.
      List<? extends Target> rivals =
          cluster.apis.contains(target) ? cluster.apis : List.of(target);
      Crew.await(() -> harmed.size() < AT_ONCE && Collections.disjoint(harmed, rivals));
      long from = (long) plan.turns() * n / plan.faults();
      long to = plan.turns() * (n + 1L) / plan.faults();
      long due = dice.nextLong(from, to + 1);
      quota.allow(to);
      Crew.await(() -> quota.taken() >= due || !quota.isOpen());
      Thread.sleep(dice.nextInt(500));
      if (dice.nextBoolean() || target instanceof Node) {
        aim();
      }
      harmed.add(target);
      crew.start(() -> strike(kind.harm(), target, time));
    }
    quota.allow(plan.turns());
  }

  /** Waits a while for the worst moment, which the turns at hand may not hold. */
  private void aim() throws InterruptedException {
    Instant giveUpAt = Instant.now().plus(LONGEST_AIM);
    while (!agent.isMidCall() && Instant.now().isBefore(giveUpAt)) {
      Thread.sleep(5);
    }
  }

  private void strike(Harm harm, Target target, Duration time) throws InterruptedException {
    System.out.printf(
        "%tT fault %d, at turn %d: %s %s%s%n",
        System.currentTimeMillis(),
        struck.incrementAndGet(),
        quota.taken(),
        harm,
        target,
        harm == Harm.FREEZE ? " for " + time.toMillis() + " ms" : "");
    crew.progress();
    switch (harm) {
      case KILL -> {
        cluster.kill(target);
        target.revive();
      }
      case FREEZE -> cluster.freeze(target, time);
      case WIPE -> cluster.wipeRedis();
    }
    crew.progress();
    harmed.remove(target);
  }
}
