package dev.reeve.record.audit;

import static dev.reeve.record.audit.Entry.Column.APPROVAL;
import static dev.reeve.record.audit.Entry.Column.BY;
import static dev.reeve.record.audit.Entry.Column.CALL;
import static dev.reeve.record.audit.Entry.Column.OUTCOME;
import static dev.reeve.record.audit.Entry.Column.OWNER;
import static dev.reeve.record.audit.Entry.Column.PREFIX;
import static dev.reeve.record.audit.Entry.Column.REASON;
import static dev.reeve.record.audit.Entry.Column.SCOPE;
import static dev.reeve.record.audit.Entry.Column.SUBJECT;
import static dev.reeve.record.audit.Entry.Column.TOOL;
import static dev.reeve.record.audit.Entry.Column.TURN;

import dev.reeve.base.json.Json;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.StoredEvent;
import java.time.Instant;
import org.jooq.Record;

/** Turns the rows of {@link Audit}'s query into entries. */
final class Entries {
  private Entries() {}

  static Entry of(Record row) {
    Instant at = row.get("at", Instant.class);
    String type = row.get("type", String.class);
    String data = row.get("data", String.class);
    Entry entry =
        new Entry(at, type)
            .with(OWNER, row.get("owner"))
            .with(TURN, row.get("turn"))
            .with(BY, row.get("by"))
            .with(APPROVAL, row.get("approval"))
            .with(OUTCOME, row.get("outcome"));
    return switch (type) {
      case "api.request", "token.created", "token.revoked" -> entry.with(SUBJECT, data);
      case "approval.decided" ->
          decided(
              entry,
              Json.read(row.get("request", String.class), ApprovalRequest.class),
              Json.read(data, Approval.Decision.class));
      default -> journaled(entry, new StoredEvent(0, 0, type, at, data).event());
    };
  }

  private static Entry decided(Entry entry, ApprovalRequest request, Approval.Decision decision) {
    return entry
        .with(BY, decision.by())
        .with(SUBJECT, request.subject())
        .with(SCOPE, decision.scope())
        .with(PREFIX, decision.prefix())
        .with(REASON, decision.reason());
  }

  private static Entry journaled(Entry entry, Event event) {
    return switch (event) {
      case Event.ActionStarted(var call, var tool, var summary, _, var verdict) ->
          entry.with(CALL, call).with(TOOL, tool).with(SUBJECT, summary).with(verdict);
      case Event.ActionDenied(var call, var tool, var summary, var verdict) ->
          entry.with(CALL, call).with(TOOL, tool).with(SUBJECT, summary).with(verdict);
      case Event.ActionFinished action ->
          entry.with(CALL, action.call()).with(OUTCOME, action.status());
      case Event.ConnectionJudged(var call, var host, var port, var verdict) ->
          entry.with(CALL, call).with(SUBJECT, host + ":" + port).with(verdict);
      case Event.ApprovalRequested(var call, var card, var summary, _, var verdict) ->
          entry.with(CALL, call).with(APPROVAL, card).with(SUBJECT, summary).with(verdict);
      case Event.ApprovalSettled(var call, var card, var status, var by, _, _) ->
          entry.with(CALL, call).with(APPROVAL, card).with(OUTCOME, status).with(BY, by);
      default -> throw new IllegalArgumentException(event.getClass().getName());
    };
  }
}
