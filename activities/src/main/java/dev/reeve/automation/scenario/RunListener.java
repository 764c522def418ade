package dev.reeve.automation.scenario;

import dev.reeve.record.outbox.Outbox;
import java.util.List;
import org.jooq.DSLContext;

/** Hears of the end of each run that is not a step of another. A retried run ends again. */
@FunctionalInterface
public interface RunListener {
  /** Part of the transaction that ends the run. The letters are sent once that has committed. */
  List<Outbox.Letter> ended(DSLContext transaction, Run run, Scenario scenario);
}
