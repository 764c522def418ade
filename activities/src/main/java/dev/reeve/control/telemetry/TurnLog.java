package dev.reeve.control.telemetry;

import dev.reeve.base.db.Words;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Witness;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.spi.LoggingEventBuilder;

/** A line for each landmark of a turn, with fields to search by and none of its words. */
public record TurnLog(String owner, int turn) implements Witness {
  private static final Logger log = LoggerFactory.getLogger(TurnLog.class);

  @Override
  public void saw(Event event) {
    switch (event) {
      case Event.TurnStarted start ->
          line()
              .addKeyValue("role", start.role())
              .addKeyValue("runtime", start.runtime())
              .log("A turn started");
      case Event.RuntimeSwitched change ->
          line().addKeyValue("runtime", change.to()).log("A turn failed over");
      case Event.ActionDenied action ->
          line().addKeyValue("tool", action.tool()).log("An action was denied");
      case Event.ApprovalSettled answer ->
          line()
              .addKeyValue("approval", answer.approvalId())
              .addKeyValue("status", Words.of(answer.status()))
              .addKeyValue("by", answer.decidedBy())
              .log("An approval was settled");
      case Event.TurnEnded end ->
          line()
              .addKeyValue("status", Words.of(end.status()))
              .addKeyValue("errorCode", end.errorCode())
              .log("A turn ended");
      default -> {}
    }
  }

  private LoggingEventBuilder line() {
    return log.atInfo().addKeyValue("owner", owner).addKeyValue("turn", turn);
  }
}
