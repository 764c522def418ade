package dev.reeve.record.audit;

import static dev.reeve.migrations.jooq.Tables.API_REQUESTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.json.Json;
import dev.reeve.record.Stores;
import dev.reeve.record.action.ActionResult;
import dev.reeve.record.action.Verdict;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.SessionId;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class AuditTest {
  private static final String SUBJECT = "echo \"ü\0\"\n";

  private final Audit audit = new Audit(Stores.DATABASE);
  private final SessionId session = new SessionId(Stores.freshName());
  private final Audit.Filter filter = new Audit.Filter(null, null, session);

  @Test
  void manyEventsComeWholeAndInOrderWithoutTheirOutput() throws Exception {
    run(700);
    var out = new StringWriter();

    audit.export(filter, Audit.Format.JSONL, out);

    var entries = out.toString().lines().map(Json.MAPPER::readTree).toList();
    assertThat(entries.stream().map(entry -> entry.path("call").asString()))
        .containsExactlyElementsOf(IntStream.range(0, 1_400).mapToObj(n -> "c" + n / 2).toList());
    assertThat(entries.getFirst().path("subject").asString()).isEqualTo(SUBJECT);
    assertThat(out.toString()).doesNotContain("the output");
  }

  @Test
  void aReaderThatLeavesFreesItsPlace() throws Exception {
    run(1);
    Writer gone = Writer.nullWriter();
    gone.close();

    for (int attempt = 0; attempt < 3; attempt++) {
      assertThatThrownBy(() -> audit.export(filter, Audit.Format.CSV, gone))
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void aTokenThatWasGivenInPlaceOfItsNameIsLeftOut() {
    var requests = new RequestLog(Stores.DATABASE);
    for (String given : List.of("alice", "rvt_" + "0".repeat(64), "0".repeat(64))) {
      requests.begin(session.value(), "DELETE", "/api/v1/tokens/" + given);
    }

    assertThat(
            Stores.DATABASE
                .sql()
                .fetch(API_REQUESTS, API_REQUESTS.MADE_BY.eq(session.value()))
                .getValues(API_REQUESTS.PATH))
        .containsOnly("/api/v1/tokens/alice", "/api/v1/tokens/...");
  }

  @Property(seed = "22")
  void noCellIsAFormulaHoweverASpreadsheetSplitsTheRow(
      @ForAll
          @StringLength(max = 12)
          @Chars({'=', '+', '-', '@', '＝', ';', '"', ' ', '\t', '\r', '\n', 'a'})
          String text) {
    String row = Csv.row(Stream.of("first", text));

    assertThat(List.of(row.split("[,;\t\r\n]")))
        .noneMatch(cell -> cell.matches("[ \"]*[=+\\-@＝].*"));
    assertThat(row.chars().filter(character -> character == '"').count()).isEven();
  }

  private void run(int calls) throws InterruptedException {
    JournalWriter journal = Stores.claim(session.owner());
    Verdict verdict = Verdict.allow(Verdict.Source.RULE, "A rule");
    for (int n = 0; n < calls; n++) {
      journal.append(new Event.ActionStarted("c" + n, "shell", SUBJECT, "digest", verdict));
      journal.append(Event.ActionFinished.of("c" + n, ActionResult.error("the output\0")));
    }
    journal.commit();
  }
}
