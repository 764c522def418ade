package dev.reeve.record.budget;

import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.budget.Budget.UNLIMITED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.Stores;
import dev.reeve.record.journal.Usage;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class BudgetsTest {
  private static final Clock NOON =
      Clock.fixed(Instant.parse("2027-03-01T12:00:00Z"), ZoneOffset.UTC);
  private static final Budget.Limits NO_LIMITS = new Budget.Limits(UNLIMITED, UNLIMITED, UNLIMITED);
  private static final Usage CALL = new Usage(1, 90, 10, 0, 0, 1_000, 0);
  private static final int SESSIONS = 12;

  private final String role = Stores.freshName();
  private final List<Budgets> processes =
      List.of(new Budgets(DATABASE, NOON), new Budgets(DATABASE, NOON));

  @Test
  void sessionsInTwoProcessesMakeExactlyTheCallsAllowed() throws InterruptedException {
    assertThat(spendAll(new Budget.Limits(300, UNLIMITED, UNLIMITED))).isEqualTo(300);
  }

  @Test
  void sessionsExceedTokensByAtMostOneCallEach() throws InterruptedException {
    assertThat(spendAll(new Budget.Limits(UNLIMITED, 20_000, UNLIMITED)))
        .isBetween(200L, 200L + SESSIONS);
  }

  @Test
  void sessionsExceedMoneyByAtMostOneCallEach() throws InterruptedException {
    assertThat(spendAll(new Budget.Limits(UNLIMITED, UNLIMITED, 50_000)))
        .isBetween(50L, 50L + SESSIONS);
  }

  @Test
  void aLoweredLimitBindsAtOnceAndTheNextDayStartsAfresh() {
    Budgets budgets = processes.getFirst();
    budgets.reserve(role, new Budget(NO_LIMITS, NO_LIMITS), Usage.NONE);
    budgets.charge(role, CALL);
    var oneCall = new Budget(NO_LIMITS, new Budget.Limits(1, UNLIMITED, UNLIMITED));

    assertThatThrownBy(() -> budgets.reserve(role, oneCall, Usage.NONE))
        .hasMessageContaining("1 model calls a day");
    new Budgets(DATABASE, Clock.offset(NOON, Duration.ofHours(12)))
        .reserve(role, oneCall, Usage.NONE);
  }

  @Test
  void aTurnsOwnLimitIsNamed() {
    var budget = new Budget(new Budget.Limits(UNLIMITED, UNLIMITED, 1_000), NO_LIMITS);

    assertThatThrownBy(() -> processes.getFirst().reserve(role, budget, CALL))
        .hasMessageContaining("$0.001 a turn")
        .hasMessageContaining("budget.turn");
  }

  @Test
  void aLimitOnMoneyAloneDoesNotLetAnUnpricedModelRunOn() {
    var budget = new Budget(NO_LIMITS, new Budget.Limits(UNLIMITED, UNLIMITED, 20_000_000));

    assertThatThrownBy(
            () -> processes.getFirst().reserve(role, budget, new Usage(1, 1, 1, 0, 0, 0, 1)))
        .hasMessageContaining("price is unknown");
  }

  private long spendAll(Budget.Limits day) throws InterruptedException {
    var budget = new Budget(NO_LIMITS, day);
    return Stores.atOnce(SESSIONS, n -> () -> spend(processes.get(n % 2), budget)).stream()
        .mapToLong(calls -> calls)
        .sum();
  }

  private long spend(Budgets budgets, Budget budget) {
    for (long calls = 0; ; calls++) {
      try {
        budgets.reserve(role, budget, Usage.NONE);
      } catch (Failure exhausted) {
        return calls;
      }
      budgets.charge(role, CALL);
    }
  }
}
