package dev.reeve.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import java.sql.SQLException;
import java.util.concurrent.ThreadLocalRandom;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("chaos")
class ChaosTest {
  /** Each kind of fault once. */
  private static final Plan SLICE = new Plan(1, 55, 11, Plan.NO_LIMIT);

  @AutoClose private final Cluster cluster = new Cluster();

  @BeforeEach
  void up() {
    cluster.up();
  }

  @Test
  void noPromiseBreaks() throws InterruptedException {
    long seed = ThreadLocalRandom.current().nextLong(1_000_000_000);
    Plan plan = Size.of(SLICE, new Plan(seed, 10_000, 200, Plan.NO_LIMIT)).overridden();

    assertThat(Chaos.run(plan, cluster)).as("%s", plan).isEmpty();
  }

  /** With every claim given the same epoch, a turn that was stopped or taken over goes on. */
  @Test
  @Tag("full")
  void withoutTheFenceTheCheckerFindsADoubledEffect() throws InterruptedException, SQLException {
    cluster.execute(
        """
        create function same_epoch() returns trigger language plpgsql
          as 'begin new.epoch := 2; return new; end';
        create trigger no_fence before insert or update on journals
          for each row execute function same_epoch()
        """);

    assertThat(Chaos.run(new Plan(1, 1_000, 50, Plan.NO_LIMIT), cluster))
        .map(Violations.Violation::kind)
        .contains(Violations.Kind.EFFECT_DOUBLED);
  }
}
