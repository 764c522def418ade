package dev.reeve.control.conversation;

import dev.reeve.agent.turn.TurnStarts;
import dev.reeve.base.failure.FullDisk;
import dev.reeve.base.redis.Bus;
import dev.reeve.base.schema.OutputSchema;
import dev.reeve.control.admission.Admissions;
import dev.reeve.record.journal.Topics;
import dev.reeve.record.session.Disposition;
import dev.reeve.record.session.Inbox;
import dev.reeve.record.session.Receipt;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.SessionWorkflows;
import dev.reeve.record.session.Submission;
import dev.reeve.record.session.Workstyle;
import java.nio.file.Path;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one way in for a message: it is admitted and stored, and then its workflow is woken. */
public final class Submissions {
  private static final Logger log = LoggerFactory.getLogger(Submissions.class);

  private final Inbox inbox;
  private final Admissions admissions;
  private final Consumer<Workstyle> checkStyle;
  private final RoleCheck checkRole;
  private final SessionWorkflows workflows;
  private final Consumer<SessionId> wakeBusy;
  private final TurnStarts starts;
  private final Bus bus;
  private final Path home;

  /** The checks throw for a place or a role that could not take a turn. */
  public Submissions(
      Inbox inbox,
      Admissions admissions,
      Consumer<Workstyle> checkStyle,
      RoleCheck checkRole,
      SessionWorkflows workflows,
      Consumer<SessionId> wakeBusy,
      TurnStarts starts,
      Bus bus,
      Path home) {
    this.starts = starts;
    this.wakeBusy = wakeBusy;
    this.inbox = inbox;
    this.admissions = admissions;
    this.checkStyle = checkStyle;
    this.checkRole = checkRole;
    this.workflows = workflows;
    this.bus = bus;
    this.home = home;
  }

  /**
   * Returns once the message is durable. It does not wait for Temporal, since the sweep repeats a
   * lost wake.
   */
  public Receipt submit(Submission message) {
    return submit(message, () -> false);
  }

  /** The same for a sender who can hang up, which cancels an admission that is still open. */
  public Receipt submit(Submission message, BooleanSupplier senderGone) {
    FullDisk.requireRoom(home);
    checkStyle.accept(message.style());
    if (message.outputSchema() != null) {
      OutputSchema.check(message.outputSchema());
    }
    Receipt receipt =
        inbox
            .storeUnless(admissions::selects, message, checkRole)
            .orElseGet(() -> admissions.admit(message, checkRole, senderGone));
    if (receipt.disposition() == Disposition.ACTIVE_STEER) {
      bus.publish(Topics.steered(message.session().owner()), "");
    }

    if (receipt.disposition() == Disposition.NEW_TURN) {
      bus.publishHere(Topics.begun(message.session().owner()));
    }
    Thread.startVirtualThread(() -> wake(message.session(), receipt));
    return receipt;
  }

  public Admissions admissions() {
    return admissions;
  }

  private void wake(SessionId id, Receipt receipt) {
    try {
      if (receipt.input() == 1 && !receipt.repeat()) {
        starts.beside(id, () -> workflows.start(receipt.session()));
      } else if (receipt.disposition() == Disposition.NEW_TURN && !receipt.repeat()) {
        starts.beside(id, () -> workflows.wakeOrStart(receipt.session()));
      } else {
        // The turn ahead of this message must not be revived if an operator ended it.
        wakeBusy.accept(id);
      }
    } catch (RuntimeException e) {
      log.warn(
          "{} is stored, but {} could not be woken. A sweep will do that: {}",
          receipt.messageId(),
          id.owner(),
          e.toString());
    }
  }
}
