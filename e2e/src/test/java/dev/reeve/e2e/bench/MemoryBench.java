package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.bench.Goal.NONE;
import static dev.reeve.e2e.bench.Measure.sizes;
import static dev.reeve.e2e.bench.Measure.typical;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.rig.Api;
import dev.reeve.e2e.rig.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Searching a project's memories, up to the most that it may have, and what they add to a turn. */
@Order(13)
@ExtendWith(Stand.Shared.class)
final class MemoryBench {
  private static final String QUESTION = "Why does the nightly export of invoices fail";
  private static final List<String> SUBJECTS =
      List.of("The billing export", "The login page", "Our search index", "The Android client");
  private static final List<String> FACTS =
      List.of(
          "fails on Mondays, when the staging database is restored from the weekend's backup",
          "is owned by the platform team, who want a review of every change to its settings",
          "needs the feature flag to be set before its integration tests can pass",
          "was slow until the cache was moved, and must not be called in a loop",
          "keeps its secrets in the vault, and rotates them every ninety days");

  @Test
  void run(Stand stand) {
    stand.warmUp();
    Api api = stand.reeve.api();
    String role = stand.role(Stand.WIDE);
    Path directory = stand.reeve.machine().newDirectory();
    String project = stand.reeve.session(role).in(directory).project().orElseThrow();
    Runnable turn =
        () ->
            new Session(api, unique("session"), role, Optional.of(project))
                .complete(QUESTION + "? " + stand.model.cue(Play.chat()));
    double without = typical(15, turn);
    for (String subject : SUBJECTS) {
      FACTS.forEach(fact -> add(api, project, subject + " " + fact + "."));
    }
    int originals = SUBJECTS.size() * FACTS.size();
    int stored = originals;
    for (int memories : sizes(100, 1_000)) {
      stand.seed(copies(project, stored + 1, memories, originals));
      stored = memories;
      Table.Column column = stand.table.at(memories, "memories");
      column.millis("A search of memory", typical(15, () -> search(api, project)), NONE);
      column.millis("Added to a turn without a call", typical(15, turn) - without, NONE);
    }
  }

  private static void add(Api api, String project, String text) {
    assertThat(api.post("/memories", Map.of("project", project, "text", text)).status())
        .isIn(200, 201);
  }

  private static void search(Api api, String project) {
    Json found =
        api.get("/memories/search?project=" + project + "&query=" + QUESTION.replace(' ', '+'))
            .expect(200);
    assertThat(found.list("notices")).isEmpty();
    assertThat(found.text("items/0/text")).startsWith("The billing export fails");
  }

  /** Copies of the real ones, each with a word of its own and its vector moved a little. */
  private static String copies(String project, int first, int last, int originals) {
    return """
    insert into memories (id, scope, text, model, embedding)
    select 'copy-' || n, scope, text || ' Seen in ' || md5(n::text), model,
      array(select x + (random() - 0.5) / 20 from unnest(embedding) x where n > 0)
    from generate_series(%2$d, %3$d) n join (
      select *, row_number() over () - 1 as place from memories
      where scope = '%1$s' and id not like 'copy-%%') originals on place = n %% %4$d
    """
        .formatted(project, first, last, originals);
  }
}
