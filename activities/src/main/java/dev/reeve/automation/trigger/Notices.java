package dev.reeve.automation.trigger;

import com.google.common.base.Ascii;
import dev.reeve.automation.scenario.Run;
import dev.reeve.automation.scenario.Scenario;
import dev.reeve.automation.step.Template;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Words;
import dev.reeve.base.json.Json;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.outbox.Outbox;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Tells a scenario's receivers how its runs end. */
public final class Notices {
  /** The kind of outbox letter whose payload is an addressed notice. */
  public static final String KIND = "notice of a run";

  /**
   * How a run ended.
   *
   * @param runId null if a trigger could not start one
   */
  public record Notice(
      String scenario,
      Run.Status status,
      @Nullable String runId,
      String origin,
      @Nullable JsonNode result,
      @Nullable String error,
      Instant at) {
    private static final int LONGEST_TEXT = 3_000;

    public String inWords() {
      String headline =
          runId == null
              ? scenario + " could not be started by " + origin + "."
              : "%s %s. reeve runs show %s".formatted(scenario, Words.of(status), runId);
      String rest = error != null ? error : result == null ? "" : Template.textOf(result);
      return (headline + "\n\n" + Ascii.truncate(rest, LONGEST_TEXT, "...")).strip();
    }
  }

  /** Posts a notice to a URL, and throws to be tried again. The id is the same each time. */
  public interface Poster {
    void post(String id, Receiver receiver, Notice notice);
  }

  private record Addressed(String id, Receiver receiver, Notice notice) {}

  private Notices() {}

  /** Also wakes the tick that waits for the run. */
  public static List<Outbox.Letter> ended(DSLContext transaction, Run run, Scenario scenario) {
    add(
        transaction,
        TriggerReader.receivers(scenario),
        new Notice(
            run.scenario(),
            run.status(),
            run.id(),
            run.origin(),
            run.result(),
            run.error(),
            Instant.now()));
    return run.origin().startsWith(Schedules.PREFIX)
        ? Outbox.add(transaction, Decisions.WAKE, List.of(run.origin()))
        : List.of();
  }

  public static Consumer<String> courier(Consumer<String> telegram, Poster poster) {
    return payload -> {
      Addressed letter = Json.read(payload, Addressed.class);
      if (Receiver.TELEGRAM.equals(letter.receiver().to())) {
        telegram.accept(letter.notice().inWords());
      } else {
        poster.post(letter.id(), letter.receiver(), letter.notice());
      }
    };
  }

  /** They are left to the sweep: one that was also sent at once could cross it, and come twice. */
  static void add(DSLContext transaction, List<Receiver> receivers, Notice notice) {
    var _ =
        Outbox.add(
            transaction,
            KIND,
            receivers.stream()
                .filter(receiver -> receiver.on().contains(notice.status()))
                .map(receiver -> Json.write(new Addressed(Ids.next("msg"), receiver, notice)))
                .toList());
  }
}
