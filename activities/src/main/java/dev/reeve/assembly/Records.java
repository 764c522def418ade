package dev.reeve.assembly;

import dev.reeve.base.blob.Blobs;
import dev.reeve.base.db.Database;
import dev.reeve.base.lease.Leases;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.approval.Cards;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.approval.Grants;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.budget.Budgets;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.budget.Spender;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Claims;
import dev.reeve.record.session.Inbox;
import dev.reeve.record.session.Sessions;
import dev.reeve.record.session.Turns;
import dev.reeve.resource.breaker.Breakers;
import dev.reeve.resource.model.ModelCalls;
import java.time.Clock;

/** The stores. */
public record Records(
    Blobs blobs,
    Artifacts artifacts,
    Journal journal,
    Outbox outbox,
    Cards cards,
    Decisions decisions,
    Grants grants,
    Budgets budgets,
    Pause pause,
    Breakers breakers,
    Leases leases,
    Sessions sessions,
    Inbox inbox,
    Claims claims,
    Turns turns) {

  /** The path to models for one run of a turn or a plan. */
  public ModelCalls modelCalls(Spender spender, JournalWriter journal) {
    return new ModelCalls(budgets.open(spender, journal), pause, breakers, artifacts, journal);
  }

  public static Records on(Database database, Bus bus, Clock clock) {
    var blobs = new Blobs(database);
    var outbox = new Outbox(database);
    return new Records(
        blobs,
        new Artifacts(database, blobs),
        new Journal(database, bus),
        outbox,
        new Cards(database),
        new Decisions(database, outbox, clock),
        new Grants(database),
        new Budgets(database, clock),
        new Pause(database, bus),
        new Breakers(bus.redis(), clock),
        new Leases(database),
        new Sessions(database),
        new Inbox(database),
        new Claims(database),
        new Turns(database));
  }
}
