package dev.reeve.record.session;

import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static dev.reeve.record.Stores.RECORDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.record.Stores;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class SessionSearchTest {
  private final String word = Stores.freshName();

  @Test
  void commonAndRareMentionsComeOnceAndNewestFirstWhateverThePageSize() {
    List<String> expected = new ArrayList<>();
    for (int n = 0; n < 24; n++) {
      boolean inId = n == 1;
      boolean inText = n % 11 == 0 || n > 17;
      String id = Stores.freshName() + (inId ? word : "");
      send(id, "Begin.");
      send(id, inText ? "About " + word + " at 100%." : "About nothing.");
      if (inId || inText) {
        expected.addFirst(id);
      }
    }

    for (int limit : List.of(1, 2, 100)) {
      assertThat(search(word.toUpperCase(Locale.ROOT), limit)).isEqualTo(expected);
    }
    assertThat(search(word + " at 100%", 2)).hasSize(expected.size() - 1);
    assertThat(search(word + "%100", 2)).isEmpty();
  }

  @Test
  void wildcardsAndBackslashesAreText() {
    String id = Stores.freshName();
    send(id, word + " C:\\É_x\\");

    assertThat(search(word + " c:\\é_X\\", 2)).containsExactly(id);
    assertThat(search(word + "_C", 2)).isEmpty();
  }

  @Test
  void theTrigramIndexesServeARareText() {
    String plan =
        Stores.DATABASE.transaction(sql -> {
          // On so few rows, reading them all in the order of a key would be as cheap.
          sql.execute("set local enable_indexscan = off");
          return sql.explain(sql.selectFrom(SESSIONS).where(new Mentions(word).anywhere())).plan();
        });

    assertThat(plan).contains("messages_by_trigram", "sessions_by_trigram");
  }

  private static void send(String id, String text) {
    var message = new Submission(new SessionId(id), text, null, Workstyle.SCRATCH, null);
    var _ = RECORDS.inbox().store(message, (_, _) -> {});
  }

  private static List<String> search(String text, int limit) {
    List<String> ids = new ArrayList<>();
    Long cursor = null;
    do {
      Page<Session> page = RECORDS.sessions().search(null, text, Paging.of(cursor, limit));
      page.items().forEach(session -> ids.add(session.id()));
      cursor = page.next() == null ? null : Long.valueOf(page.next());
    } while (cursor != null);
    return ids;
  }
}
