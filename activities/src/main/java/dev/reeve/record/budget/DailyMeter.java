package dev.reeve.record.budget;

import static dev.reeve.migrations.jooq.Tables.DAILY_SPEND;

import dev.reeve.base.db.Database;
import dev.reeve.migrations.jooq.tables.records.DailySpendRecord;
import dev.reeve.record.journal.Usage;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Optional;
import org.jooq.DSLContext;

/**
 * This process's view of what one role has spent in one day. To keep a commit out of each quick
 * step, it takes a small share of what is left and reports when that is used or a moment old. Near
 * a limit the share shrinks to one call.
 */
final class DailyMeter {
  private static final Duration FRESH_FOR = Duration.ofMillis(250);
  private static final int SHARES = 64;
  private static final int LARGEST_SHARE_OF_CALLS = 1024;
  private static final Budget.Limits NOTHING = new Budget.Limits(0, 0, 0);

  /** Either what may be spent before the next report, or the limit that forbids more. */
  private record Share(Budget.Limits size, Optional<String> reached) {}

  private final Database database;
  private final String role;
  private final LocalDate day;
  private Budget.Limits limitsOfShare = NOTHING;
  private Budget.Limits share = NOTHING;
  private Usage unreported = Usage.NONE;
  private long callsInHand;
  private long reportedAt;

  DailyMeter(Database database, String role, LocalDate day) {
    this.database = database;
    this.role = role;
    this.day = day;
  }

  /** Returns the limit that stands in the way, if one does. */
  synchronized Optional<String> reserve(Budget.Limits limits) {
    Optional<String> reached =
        hasRoom() && limits.equals(limitsOfShare) ? Optional.empty() : renew(limits);
    if (reached.isEmpty()) {
      callsInHand--;
    }
    return reached;
  }

  synchronized void charge(Usage usage) {
    unreported = unreported.plus(usage);
    if (!hasRoom()) {
      settle();
    }
  }

  synchronized void settle() {
    if (callsInHand > 0 || unreported.calls() > 0) {
      var _ = renew(NOTHING);
    }
  }

  private boolean hasRoom() {
    return callsInHand > 0
        && unreported.tokens() <= share.tokens()
        && unreported.microUsd() <= share.microUsd()
        && System.nanoTime() - reportedAt < FRESH_FOR.toNanos();
  }

  private Optional<String> renew(Budget.Limits limits) {
    // Given up first: if the commit's outcome is unknown, losing calls is the safe mistake.
    long unused = callsInHand;
    callsInHand = 0;
    Share taken = database.transaction(transaction -> reportAndTake(transaction, unused, limits));
    unreported = Usage.NONE;
    share = taken.size();
    callsInHand = share.calls();
    limitsOfShare = limits;
    reportedAt = System.nanoTime();
    return taken.reached();
  }

  private Share reportAndTake(DSLContext transaction, long unused, Budget.Limits limits) {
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
    Optional<String> reached =
        Budgets.reached(limits, spend.getReservedCalls(), spend.getTokens(), spend.getMicroUsd());
    Budget.Limits size =
        reached.isPresent()
            ? NOTHING
            : new Budget.Limits(
                Math.clamp(
                    (limits.calls() - spend.getReservedCalls()) / SHARES,
                    1,
                    LARGEST_SHARE_OF_CALLS),
                (limits.tokens() - spend.getTokens()) / SHARES,
                (limits.microUsd() - spend.getMicroUsd()) / SHARES);
    spend.setReservedCalls(spend.getReservedCalls() + size.calls());
    transaction.executeUpdate(spend);
    return new Share(size, reached);
  }
}
