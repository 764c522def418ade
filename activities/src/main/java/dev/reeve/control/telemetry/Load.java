package dev.reeve.control.telemetry;

import static dev.reeve.migrations.jooq.Tables.OUTBOX;

import dev.reeve.base.db.Database;
import dev.reeve.record.approval.Cards;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.Sessions;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.time.Duration;
import java.util.function.IntSupplier;

/** Gauges of the whole deployment, which are read from PostgreSQL at each scrape. */
public final class Load implements MeterBinder {
  /** Well within Prometheus's own time-out, so that an outage is reported and not just silent. */
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Database database;
  private final Sessions sessions;
  private final Cards cards;
  private final Pause pause;
  private volatile boolean up;

  public Load(Database database, Sessions sessions, Cards cards, Pause pause) {
    this.database = database;
    this.sessions = sessions;
    this.cards = cards;
    this.pause = pause;
  }

  void refresh() {
    up = database.answersWithin(PATIENCE);
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Gauge.builder("reeve.database.up", () -> up ? 1 : 0).register(registry);
    gauge(registry, "reeve.sessions.running", () -> sessions.count(Session.Status.RUNNING));
    gauge(registry, "reeve.sessions.waiting", () -> sessions.count(Session.Status.WAITING));
    gauge(registry, "reeve.approvals.pending", cards::countPending);
    gauge(registry, "reeve.outbox.letters", () -> database.sql().fetchCount(OUTBOX));
    gauge(registry, "reeve.paused", () -> pause.since().isPresent() ? 1 : 0);
  }

  private void gauge(MeterRegistry registry, String name, IntSupplier count) {
    Gauge.builder(name, () -> up ? count.getAsInt() : Double.NaN).register(registry);
  }
}
