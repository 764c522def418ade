package dev.reeve.resource.memory;

import static dev.reeve.migrations.jooq.Tables.MEMORIES;
import static org.jooq.impl.DSL.noCondition;
import static org.jooq.impl.DSL.row;
import static org.jooq.impl.DSL.select;

import com.google.common.base.CharMatcher;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.db.Page;
import dev.reeve.base.db.Paging;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.redis.Bus;
import dev.reeve.record.journal.JournalWriter;
import dev.reeve.record.session.SessionId;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** What is remembered for each project. A null project stands for the sessions that have none. */
public final class Memories {
  public static final int MOST_PER_PROJECT = 10_000;
  public static final int MOST_RESULTS = 50;
  public static final int LONGEST_QUERY = 2_000;

  private static final String ADDED = "memory-added";
  private static final long NEVER = -1;
  private static final CharMatcher BLANK =
      CharMatcher.whitespace().or(CharMatcher.javaIsoControl());

  private record Draft(String scope, String text, String model, List<Float> embedding) {}

  private final Database database;
  private final Bus bus;
  private final UnaryOperator<String> redaction;
  private final VectorExtension extension;
  private final Embeddings embeddings;

  private final AtomicLong additions = new AtomicLong();

  /** How many additions had been heard of when the table was seen empty. It saves turns a query. */
  private volatile long emptyAfter = NEVER;

  /** The redaction keeps stored secrets out of memories and out of requests for embeddings. */
  public Memories(Database database, Bus bus, Embedder embedder, UnaryOperator<String> redaction) {
    this.database = database;
    this.bus = bus;
    this.redaction = redaction;
    extension = new VectorExtension(database);
    embeddings = new Embeddings(database, embedder);
    var _ = bus.subscribe(ADDED, _ -> additions.incrementAndGet());
  }

  public boolean isOn() {
    return extension.isPresent();
  }

  /** Adds a person's memory. The same text again adds nothing. */
  public Memory add(@Nullable String project, String text) throws InterruptedException {
    Draft draft = draft(project, text);
    return announced(database.transaction(transaction -> insert(transaction, draft, null, null)));
  }

  /**
   * Adds a session's memory, unless the session has been stopped or deleted meanwhile.
   *
   * @param replaced the id of one of the project's that is then forgotten, if it still exists
   */
  public Memory remember(
      JournalWriter author, @Nullable String project, String text, @Nullable String replaced)
      throws InterruptedException {
    Draft draft = draft(project, text);
    String session = SessionId.ofOwner(author.owner()).orElseThrow().value();
    return announced(
        author.whileHeld(transaction -> {
          if (replaced != null) {
            var _ =
                forget(
                    transaction,
                    MEMORIES
                        .ID
                        .eq(replaced)
                        .and(MEMORIES.SCOPE.eq(draft.scope()))
                        .and(MEMORIES.TEXT.ne(draft.text())));
          }
          return insert(transaction, draft, session, author.turn());
        }));
  }

  /** Forgets it, and the same text wherever else its project holds it. */
  public void forget(String id) {
    if (forget(database.sql(), MEMORIES.ID.eq(id)) == 0) {
      throw Failure.notFound("memory_not_found", "There is no memory " + id + ".");
    }
  }

  /** Newest first. Here a null project stands for all. */
  public Page<Memory> list(@Nullable String project, Paging paging) {
    return page(project == null ? noCondition() : MEMORIES.SCOPE.eq(project), paging);
  }

  public List<Memory> newest(@Nullable String project, int most) {
    return page(MEMORIES.SCOPE.eq(Memory.scopeOf(project)), Paging.of(null, most)).items();
  }

  private Page<Memory> page(Condition which, Paging paging) {
    return paging.fetch(
        database.sql().select(Memory.COLUMNS).from(MEMORIES).where(which),
        MEMORIES.POSITION,
        Memory::of);
  }

  public boolean hasAny(@Nullable String project) {
    return emptyAfter != additions.get()
        && database.sql().fetchExists(MEMORIES, MEMORIES.SCOPE.eq(Memory.scopeOf(project)));
  }

  /** The best first. If the embedding model fails, it says so and goes by words alone. */
  public List<Memory> search(
      @Nullable String project, String query, int limit, Consumer<String> notices)
      throws InterruptedException {
    extension.require();
    String scope = Memory.scopeOf(project);
    String whole = oneLine(query);
    String start =
        whole.substring(0, Math.min(whole.length(), LONGEST_QUERY)).replaceAll("\\p{Cs}", "");
    if (start.isEmpty() || !database.sql().fetchExists(MEMORIES, MEMORIES.SCOPE.eq(scope))) {
      return List.of();
    }
    List<Float> vector = List.of();
    try {
      vector = embeddings.of(start);
    } catch (Failure failure) {
      notices.accept("Memory was searched by words alone. " + failure.getMessage());
    }
    return HybridSearch.find(database, scope, start, embeddings.model(), vector, limit);
  }

  /** Makes up for a lost notice, a failed embedding and a change of model. */
  public void sweep() {
    long heard = additions.get();
    boolean any = database.sql().fetchExists(MEMORIES);
    emptyAfter = any ? NEVER : heard;
    try {
      if (extension.lookAgain() && any) {
        embeddings.catchUp();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private Draft draft(@Nullable String project, String given) throws InterruptedException {
    extension.require();
    String scope = Memory.scopeOf(project);
    String text = oneLine(given);
    if (text.isEmpty() || text.codePointCount(0, text.length()) > Memory.LONGEST) {
      throw Failure.invalid(
          "invalid_memory",
          "A memory is 1 to %d characters. Longer texts belong in the brain's knowledge."
              .formatted(Memory.LONGEST));
    }
    try {
      return new Draft(scope, text, embeddings.model(), embeddings.of(text));
    } catch (Failure _) {
      // The sweep tries again, and logs why it fails.
      return new Draft(scope, text, Embeddings.NO_MODEL, List.of());
    }
  }

  private static Memory insert(
      DSLContext transaction, Draft draft, @Nullable String session, @Nullable Integer turn) {
    Condition inScope = MEMORIES.SCOPE.eq(draft.scope());
    int added =
        transaction
            .insertInto(MEMORIES)
            .set(MEMORIES.ID, Ids.next("mem"))
            .set(MEMORIES.SCOPE, draft.scope())
            .set(MEMORIES.TEXT, draft.text())
            .set(MEMORIES.MODEL, draft.model())
            .set(MEMORIES.EMBEDDING, draft.embedding().toArray(Float[]::new))
            .set(MEMORIES.SESSION_ID, session)
            .set(MEMORIES.TURN, turn)
            .onConflictDoNothing()
            .execute();
    if (added > 0 && transaction.fetchCount(MEMORIES, inScope) > MOST_PER_PROJECT) {
      throw Failure.conflict(
          "memory_full",
          "A project has at most %d memories. Replace one, or forget some with `reeve memory forget`."
              .formatted(MOST_PER_PROJECT));
    }
    return transaction
        .select(Memory.COLUMNS)
        .from(MEMORIES)
        .where(
            inScope, MEMORIES.TEXT.eq(draft.text()), MEMORIES.SESSION_ID.isNotDistinctFrom(session))
        .fetchSingle(Memory::of);
  }

  private static int forget(DSLContext sql, Condition which) {
    return sql.deleteFrom(MEMORIES)
        .where(
            row(MEMORIES.SCOPE, MEMORIES.TEXT)
                .in(select(MEMORIES.SCOPE, MEMORIES.TEXT).from(MEMORIES).where(which)))
        .execute();
  }

  private Memory announced(Memory memory) {
    bus.publish(ADDED, "");
    return memory;
  }

  private String oneLine(String text) {
    return BLANK.trimAndCollapseFrom(redaction.apply(text), ' ');
  }
}
