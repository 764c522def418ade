package dev.reeve.resource.memory;

import static dev.reeve.migrations.jooq.Tables.MEMORIES;
import static org.jooq.impl.DSL.cardinality;

import com.google.common.primitives.Floats;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import java.util.List;
import org.jooq.Record2;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps every memory's vector one of the current model's. The text is never touched. */
final class Embeddings {
  static final String NO_MODEL = "";

  private static final Logger log = LoggerFactory.getLogger(Embeddings.class);
  private static final int BATCH = 32;

  private final Database database;
  private final Embedder embedder;
  private volatile int dimensions;
  private String lastProblem = "";

  Embeddings(Database database, Embedder embedder) {
    this.database = database;
    this.embedder = embedder;
  }

  String model() {
    return embedder.model();
  }

  List<Float> of(String text) throws InterruptedException {
    return of(List.of(text)).getFirst();
  }

  /** Embeds what another model embedded, or none. It is safe in several processes at once. */
  void catchUp() throws InterruptedException {
    try {
      for (var stale = stale(); !stale.isEmpty(); stale = stale()) {
        List<List<Float>> vectors = of(stale.stream().map(Record2::value2).toList());
        for (int i = 0; i < stale.size(); i++) {
          database
              .sql()
              .update(MEMORIES)
              .set(MEMORIES.MODEL, model())
              .set(MEMORIES.EMBEDDING, vectors.get(i).toArray(Float[]::new))
              .where(MEMORIES.ID.eq(stale.get(i).value1()))
              .execute();
        }
      }
      lastProblem = "";
    } catch (Failure failure) {
      if (!lastProblem.equals(failure.code())) {
        log.warn("Some memories can be found only by their words. {}", failure.getMessage());
      }
      lastProblem = failure.code();
    }
  }

  private List<Record2<String, String>> stale() {
    return database
        .sql()
        .select(MEMORIES.ID, MEMORIES.TEXT)
        .from(MEMORIES)
        // Unlike <>, these use the index.
        .where(MEMORIES.MODEL.lt(model()).or(MEMORIES.MODEL.gt(model())))
        .limit(BATCH)
        .fetch();
  }

  private List<List<Float>> of(List<String> texts) throws InterruptedException {
    List<float[]> vectors = embedder.embed(texts);
    int size = vectors.getFirst().length;
    if (size != dimensions) {
      // A server may have put another model behind the same name.
      database
          .sql()
          .update(MEMORIES)
          .set(MEMORIES.MODEL, NO_MODEL)
          .where(MEMORIES.MODEL.eq(model()), cardinality(MEMORIES.EMBEDDING).ne(size))
          .execute();
      dimensions = size;
    }
    return vectors.stream().map(Floats::asList).toList();
  }
}
