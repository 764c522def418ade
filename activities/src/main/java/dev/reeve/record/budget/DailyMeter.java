package dev.reeve.record.budget;

import static dev.reeve.migrations.jooq.Tables.DAILY_SPEND;
import static dev.reeve.record.budget.Spending.total;

import dev.reeve.base.db.Database;
import dev.reeve.base.lease.HerdLock;
import dev.reeve.migrations.jooq.tables.records.DailySpendRecord;
import dev.reeve.record.journal.Usage;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.Records;
import org.jspecify.annotations.Nullable;

/**
 * This process's view of what one role has spent in one day. To keep a commit out of each quick
 * step, it takes a small share of what is left and reports when that is used or a moment old. Near
 * a limit the share shrinks to one call.
 */
final class DailyMeter {
  private static final Duration FRESH_FOR = Duration.ofMillis(250);
  private static final int SHARES = 64;
  private static final int LARGEST_SHARE_OF_CALLS = 1024;

  /** Either what may be spent before the next report, or the spending that forbids more. */
  private record Share(Limits size, Optional<Limits> refusedAt) {}

  private final Database database;
  private final String role;
  private final LocalDate day;
  private final HerdLock lock = new HerdLock();
  private Limits limitsOfShare = Limits.ZERO;
  private Limits share = Limits.ZERO;
  private Usage unreported = Usage.NONE;
  private @Nullable Limits earlierDays;
  private long callsInHand;
  private long reportedAt;

  DailyMeter(Database database, String role, LocalDate day) {
    this.database = database;
    this.role = role;
    this.day = day;
  }

  /** Returns the day's spending if it stands in the way. */
  Optional<Limits> reserve(Limits limits) {
    return lock.call(() -> {
      Optional<Limits> refusedAt =
          hasRoom() && limits.equals(limitsOfShare) ? Optional.empty() : renew(limits);
      if (refusedAt.isEmpty()) {
        callsInHand--;
      }
      return refusedAt;
    });
  }

  LocalDate day() {
    return day;
  }

  /** What the role spent before this day. Turns that span midnight may still add to it. */
  Limits earlierDays() {
    return lock.call(this::freshEarlierDays);
  }

  private Limits freshEarlierDays() {
    if (earlierDays == null || System.nanoTime() - reportedAt > FRESH_FOR.toNanos()) {
      earlierDays =
          database
              .sql()
              .select(
                  total(DAILY_SPEND.RESERVED_CALLS),
                  total(DAILY_SPEND.TOKENS),
                  total(DAILY_SPEND.MICRO_USD),
                  total(DAILY_SPEND.WORK_MILLIS))
              .from(DAILY_SPEND)
              .where(DAILY_SPEND.ROLE.eq(role), DAILY_SPEND.DAY.lt(day))
              .fetchSingle(Records.mapping(Limits::new));
    }
    return earlierDays;
  }

  void charge(Usage usage) {
    lock.run(() -> {
      unreported = unreported.plus(usage);
      if (!hasRoom()) {
        report();
      }
    });
  }

  void settle() {
    lock.run(this::report);
  }

  private void report() {
    if (callsInHand > 0 || !unreported.equals(Usage.NONE)) {
      var _ = renew(Limits.ZERO);
    }
  }

  private boolean hasRoom() {
    return callsInHand > 0
        && unreported.tokens() <= share.tokens()
        && unreported.microUsd() <= share.microUsd()
        && unreported.workMillis() <= share.workMillis()
        && System.nanoTime() - reportedAt < FRESH_FOR.toNanos();
  }

  private Optional<Limits> renew(Limits limits) {
    // Given up first: if the commit's outcome is unknown, losing calls is the safe mistake.
    long unused = callsInHand;
    callsInHand = 0;
    Share taken = database.transaction(transaction -> reportAndTake(transaction, unused, limits));
    unreported = Usage.NONE;
    share = taken.size();
    callsInHand = share.calls();
    limitsOfShare = limits;
    reportedAt = System.nanoTime();
    return taken.refusedAt();
  }

  private Share reportAndTake(DSLContext transaction, long unused, Limits limits) {
    DailySpendRecord spend =
        transaction
            .insertInto(DAILY_SPEND)
            .set(DAILY_SPEND.ROLE, role)
            .set(DAILY_SPEND.DAY, day)
            .onConflict(DAILY_SPEND.ROLE, DAILY_SPEND.DAY)
            .doUpdate()
            .set(DAILY_SPEND.RESERVED_CALLS, DAILY_SPEND.RESERVED_CALLS.minus(unused))
            .returning()
            .fetchSingle();
    spend.setCalls(spend.getCalls() + unreported.calls());
    spend.setTokens(spend.getTokens() + unreported.tokens());
    spend.setMicroUsd(spend.getMicroUsd() + unreported.microUsd());
    spend.setWorkMillis(spend.getWorkMillis() + unreported.workMillis());
    var spent =
        new Limits(
            spend.getReservedCalls(),
            spend.getTokens(),
            spend.getMicroUsd(),
            spend.getWorkMillis());
    boolean reached = limits.reachedBy(spent).isPresent();
    Limits left = limits.minus(spent);
    Limits size =
        reached
            ? Limits.ZERO
            : new Limits(
                Math.clamp(left.calls() / SHARES, 1, LARGEST_SHARE_OF_CALLS),
                left.tokens() / SHARES,
                left.microUsd() / SHARES,
                left.workMillis() / SHARES);
    spend.setReservedCalls(spend.getReservedCalls() + size.calls());
    transaction.executeUpdate(spend);
    return new Share(size, reached ? Optional.of(spent) : Optional.empty());
  }
}
