package dev.reeve.assembly;

import dev.reeve.control.reconcile.Executions;
import dev.reeve.control.reconcile.Reconciler;
import dev.reeve.control.reconcile.SessionTasks;
import dev.reeve.control.reconcile.SignalledDecisions;
import dev.reeve.record.approval.ApprovalCodes;
import dev.reeve.workflows.session.SessionActivities;

/** What keeps Reeve and Temporal in step, and lets Temporal's tools operate sessions. */
public record TemporalFeature(Reeve reeve) {
  public ApprovalCodes codes() {
    return new ApprovalCodes(reeve.connections().database());
  }

  public Reconciler reconciler() {
    return new Reconciler(reeve.records().turns(), executions(), reeve.wakes());
  }

  public SessionActivities activities() {
    Records records = reeve.records();
    return new SessionTasks(
        reeve.turnStarts(),
        records.sessions(),
        reeve.stops(),
        reeve.wakes(),
        executions(),
        new SignalledDecisions(codes(), records.cards(), records.decisions()));
  }

  private Executions executions() {
    return new Executions(reeve.connections().temporal());
  }
}
