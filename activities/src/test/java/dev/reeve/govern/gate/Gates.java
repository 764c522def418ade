package dev.reeve.govern.gate;

import static dev.reeve.record.Stores.BUS;
import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;

import dev.reeve.base.config.Config;
import dev.reeve.govern.policy.Policy;
import java.time.Clock;
import java.time.Duration;

/** A real gate on the tests' database. */
public final class Gates {
  static final Questions QUESTIONS = new Questions(DATABASE, BUS, Clock.systemUTC(), Duration.ZERO);

  private Gates() {}

  public static Gate with(Duration connectionWait) {
    var policy =
        new Policy(new Config.Policy(null, Config.Uncertainty.DENY, Duration.ofSeconds(1)));
    var questions = new Questions(DATABASE, BUS, Clock.systemUTC(), connectionWait);
    return new Gate(
        policy,
        RECORDS.grants(),
        questions,
        new HostGate(policy, RECORDS.grants(), RECORDS.cards(), questions));
  }
}
