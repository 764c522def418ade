package dev.reeve.record.budget;

import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static dev.reeve.record.budget.Budget.UNLIMITED;
import static dev.reeve.record.budget.Limits.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.reeve.record.Stores;
import dev.reeve.record.approval.Answer;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.approval.Waiter;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.session.Erasure;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Submission;
import dev.reeve.record.session.Workstyle;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class BudgetsTest {
  private static final Clock NOON =
      Clock.fixed(Instant.parse("2027-03-01T12:00:00Z"), ZoneOffset.UTC);
  private static final Usage CALL = new Usage(1, 90, 10, 0, 0, 1_000, 0, 60_000);
  private static final int SESSIONS = 20;

  private final String role = Stores.freshName();
  private final List<Budgets> processes =
      List.of(new Budgets(DATABASE, NOON), new Budgets(DATABASE, NOON));

  @Test
  void sessionsInTwoProcessesMakeExactlyTheCallsAllowed() throws InterruptedException {
    assertThat(spendAll(daily(calls(300)))).isEqualTo(300);
  }

  @Test
  void sessionsExceedTokensByAtMostOneCallEach() throws InterruptedException {
    assertThat(spendAll(daily(new Limits(UNLIMITED, 20_000, UNLIMITED, UNLIMITED))))
        .isBetween(200L, 200L + SESSIONS);
  }

  @Test
  void sessionsExceedMoneyByAtMostOneCallEach() throws InterruptedException {
    assertThat(spendAll(daily(new Limits(UNLIMITED, UNLIMITED, 50_000, UNLIMITED))))
        .isBetween(50L, 50L + SESSIONS);
  }

  @Test
  void sessionsExceedTimeByAtMostOneCallEach() throws InterruptedException {
    assertThat(spendAll(daily(new Limits(UNLIMITED, UNLIMITED, UNLIMITED, 3_600_000))))
        .isBetween(60L, 60L + SESSIONS);
  }

  @Test
  void aLoweredLimitBindsAtOnceAndTheNextDayStartsAfresh() {
    Budgets budgets = processes.getFirst();
    assertThat(spend(budgets, new Budget(calls(1), NONE, NONE, NONE))).isOne();

    assertThat(spend(budgets, daily(calls(1)))).isZero();
    assertThat(spend(tomorrow(), daily(calls(1)))).isOne();
  }

  @Test
  void aRolesLimitCountsEveryDay() {
    var budget = new Budget(NONE, NONE, calls(4), calls(6));
    assertThat(spend(processes.getFirst(), budget)).isEqualTo(4);

    Budgets nextDay = tomorrow();

    assertThat(spend(nextDay, budget)).isEqualTo(2);
    assertThat(refusal(nextDay, budget).request().subject()).contains("all time", "6 model calls");
  }

  @Test
  void anApprovedCardAllowsAsMuchAgainInEveryProcessAndOnlyOnce() throws InterruptedException {
    Budget budget = daily(calls(30));
    assertThat(spendAll(budget)).isEqualTo(30);
    approve(refusal(processes.getFirst(), budget), role);

    assertThat(spendAll(budget)).isEqualTo(30);
    assertThat(refusal(processes.getLast(), budget).request().subject())
        .contains("2 times its budget");
  }

  @Test
  void aSessionsLimitCountsItsEarlierTurns() {
    var spender =
        new Spender(
            role,
            CALL,
            false,
            List.of(new Spender.Payer(role, new Budget(NONE, calls(1), NONE, NONE))));
    Allowance allowance = processes.getFirst().open(spender, Stores.claim(role));

    assertThat(
            catchThrowableOfType(MustWait.ForPerson.class, allowance::reserve).request().subject())
        .contains("the session " + role);
  }

  @Test
  void aLimitOnMoneyAloneDoesNotLetAnUnpricedModelRunOn() {
    JournalWriter journal = Stores.claim(role);
    journal.append(answer(new Usage(1, 1, 1, 0, 0, 0, 1)));
    Budget budget = daily(new Limits(UNLIMITED, UNLIMITED, 20_000_000, UNLIMITED));

    assertThatThrownBy(open(processes.getFirst(), budget, journal)::reserve)
        .hasMessageContaining("price is unknown");
  }

  @Test
  void deletingASessionKeepsWhatItsRoleWasGrantedAndDropsWhatItWasItself() {
    var id = new SessionId(Stores.freshName());
    var _ =
        RECORDS
            .inbox()
            .store(new Submission(id, "Go.", null, Workstyle.SCRATCH, null), (_, _) -> {});
    Budgets budgets = processes.getFirst();
    var payer = new Spender.Payer(role, new Budget(NONE, calls(1), NONE, NONE));
    var spender = new Spender(id.value(), CALL, false, List.of(payer));
    Runnable reserve = () -> budgets.open(spender, Stores.claim(id.owner())).reserve();
    approve(catchThrowableOfType(MustWait.ForPerson.class, reserve::run), id.owner());
    reserve.run();
    approve(refusal(budgets, daily(calls(1))), id.owner());

    var erasure = new Erasure(DATABASE, Stores.BUS);
    erasure.mark(id);
    erasure.erase(id);

    assertThatThrownBy(reserve::run).isInstanceOf(MustWait.ForPerson.class);
    assertThat(spend(budgets, daily(calls(1)))).isOne();
  }

  @Test
  void aDenialHoldsThoughTheNextDayHasRoom() {
    Budget budget = daily(calls(1));
    assertThat(spend(processes.getFirst(), budget)).isOne();
    String call = refusal(processes.getFirst(), budget).call();
    JournalWriter journal = Stores.claim(role);

    journal.append(
        new Event.ApprovalSettled(
            call, "card", Event.ApprovalSettled.Status.DENIED, "test", null, null));

    assertThatThrownBy(open(tomorrow(), budget, journal)::reserve).hasMessageContaining("refused");
  }

  private static void approve(MustWait.ForPerson wait, String owner) {
    String card =
        DATABASE.transaction(transaction ->
            Approvals.join(
                transaction, wait.request(), new Waiter(owner, wait.call(), null), null));
    RECORDS
        .decisions()
        .decide(card, new Answer(Answer.Choice.APPROVE, null, null, null, null, "test"));
  }

  private long spendAll(Budget budget) throws InterruptedException {
    return Stores.atOnce(SESSIONS, n -> () -> spend(processes.get(n % 2), budget)).stream()
        .mapToLong(calls -> calls)
        .sum();
  }

  private long spend(Budgets budgets, Budget budget) {
    JournalWriter journal = Stores.claim(Stores.freshName());
    Allowance allowance = open(budgets, budget, journal);
    for (long calls = 0; ; calls++) {
      try {
        allowance.reserve();
      } catch (MustWait exhausted) {
        return calls;
      }
      journal.append(answer(CALL));
      allowance.charge("native:test/model", CALL);
    }
  }

  private MustWait.ForPerson refusal(Budgets budgets, Budget budget) {
    return catchThrowableOfType(
        MustWait.ForPerson.class, open(budgets, budget, Stores.claim(Stores.freshName()))::reserve);
  }

  private Allowance open(Budgets budgets, Budget budget, JournalWriter journal) {
    return budgets.open(
        new Spender(journal.owner(), Usage.NONE, false, List.of(new Spender.Payer(role, budget))),
        journal);
  }

  private static Budgets tomorrow() {
    return new Budgets(DATABASE, Clock.offset(NOON, Duration.ofHours(12)));
  }

  private static Event answer(Usage usage) {
    return new Event.ModelAnswered(
        Event.ModelAnswered.Purpose.AGENT,
        "native:test/model",
        "",
        List.of(),
        null,
        usage,
        false,
        null);
  }

  private static Limits calls(long calls) {
    return new Limits(calls, UNLIMITED, UNLIMITED, UNLIMITED);
  }

  private static Budget daily(Limits day) {
    return new Budget(NONE, NONE, day, NONE);
  }
}
