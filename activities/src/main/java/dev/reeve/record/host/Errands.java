package dev.reeve.record.host;

import static dev.reeve.migrations.jooq.Tables.ERRANDS;
import static dev.reeve.migrations.jooq.Tables.HOST_PROCESSES;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.base.redis.Bus;
import dev.reeve.migrations.jooq.tables.records.ErrandsRecord;
import dev.reeve.record.artifact.Artifacts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jooq.Condition;

/**
 * Has another host's worker do what needs that host's disk. An errand goes through PostgreSQL, so
 * it needs no port, only who has the database can ask one, and none is done twice.
 */
public final class Errands {
  /** What is done on the host. */
  @FunctionalInterface
  public interface Work<Q, A> {
    A on(Q request) throws IOException, InterruptedException;
  }

  private record Refusal(Failure.Kind kind, String code, String message) {}

  private static final Duration LOOK_EVERY = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Database database;
  private final Bus bus;
  private final Membership self;
  private final Artifacts artifacts;
  private final Map<String, Work<String, String>> kinds = new ConcurrentHashMap<>();

  public Errands(Database database, Bus bus, Membership self, Artifacts artifacts) {
    this.database = database;
    this.bus = bus;
    this.self = self;
    this.artifacts = artifacts;
  }

  /** One kind of errand, which every process defines alike. */
  public final class Errand<Q, A> {
    private final String kind;
    private final Class<A> answer;
    private final Work<Q, A> work;

    private Errand(String kind, Class<A> answer, Work<Q, A> work) {
      this.kind = kind;
      this.answer = answer;
      this.work = work;
    }

    /** Has a worker of that host do it, even if this process is on the same one. */
    public A askOf(String host, Q request) throws InterruptedException {
      return Json.read(ask(host, kind, Json.write(request), PATIENCE), answer);
    }

    /**
     * Does it on that host.
     *
     * @throws Failure the work's own, or {@code host_unavailable}
     */
    public A on(String host, Q request, Duration patience) throws InterruptedException {
      return host.equals(self.host())
          ? here(request)
          : Json.read(ask(host, kind, Json.write(request), patience), answer);
    }

    public A here(Q request) throws InterruptedException {
      try {
        return work.on(request);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public <Q, A> Errand<Q, A> define(
      String kind, Class<Q> request, Class<A> answer, Work<Q, A> work) {
    kinds.put(kind, text -> Json.write(work.on(Json.read(text, request))));
    return new Errand<>(kind, answer, work);
  }

  /** The topic on which a host hears that it has errands. */
  public static String topicOf(String host) {
    return "errands/" + host;
  }

  /** Begins the errands that wait for this host, and drops those whose asker has died. */
  public void serve() {
    for (ErrandsRecord errand :
        database
            .sql()
            .update(ERRANDS)
            .set(ERRANDS.TAKER, self.process())
            .where(ERRANDS.HOST.eq(self.host()), ERRANDS.TAKER.isNull())
            .and("{0} > now() - interval '1 minute'", ERRANDS.CREATED_AT)
            .returning()
            .fetch()) {
      Thread.ofVirtual().name(errand.getKind()).start(() -> run(errand));
    }
    database
        .sql()
        .deleteFrom(ERRANDS)
        .where("{0} < now() - interval '15 minutes'", ERRANDS.CREATED_AT)
        .execute();
  }

  private void run(ErrandsRecord errand) {
    Condition it = ERRANDS.ID.eq(errand.getId());
    try {
      Work<String, String> work = kinds.get(errand.getKind());
      if (work == null) {
        throw unavailable(self.host(), "has other settings or another release, and cannot do this");
      }
      String answer = work.on(errand.getRequest());
      database.sql().update(ERRANDS).set(ERRANDS.ANSWER, answer).where(it).execute();
    } catch (IOException | InterruptedException | RuntimeException e) {
      Refusal refusal =
          e instanceof Failure failure
              ? new Refusal(failure.kind(), failure.code(), failure.getMessage())
              : new Refusal(
                  Failure.Kind.UNAVAILABLE, "internal_error", artifacts.storeDefect("api", e));
      database.sql().update(ERRANDS).set(ERRANDS.FAILURE, Json.write(refusal)).where(it).execute();
    }
    bus.publish(topicOf(errand.getId()), "");
  }

  private String ask(String host, String kind, String request, Duration patience)
      throws InterruptedException {
    String id = Ids.next("errand");
    Instant deadline = Instant.now().plus(patience);
    var answered = new Semaphore(0);
    try (var _ = bus.subscribe(topicOf(id), _ -> answered.release())) {
      database
          .sql()
          .insertInto(ERRANDS, ERRANDS.ID, ERRANDS.HOST, ERRANDS.KIND, ERRANDS.REQUEST)
          .values(id, host, kind, request)
          .execute();
      bus.publish(topicOf(host), "");
      while (true) {
        var _ = answered.tryAcquire(LOOK_EVERY.toMillis(), TimeUnit.MILLISECONDS);
        var row =
            database
                .sql()
                .select(ERRANDS.TAKER, ERRANDS.ANSWER, ERRANDS.FAILURE)
                .from(ERRANDS)
                .where(ERRANDS.ID.eq(id))
                .fetchSingle();
        if (row.value2() != null) {
          return row.value2();
        }
        if (row.value3() != null) {
          Refusal refusal = Json.read(row.value3(), Refusal.class);
          throw new Failure(refusal.kind(), refusal.code(), refusal.message(), null);
        }
        Condition doer =
            row.value1() == null
                ? HOST_PROCESSES.HOST.eq(host).and(HOST_PROCESSES.WORKER.isTrue())
                : HOST_PROCESSES.ID.eq(row.value1());
        if (Instant.now().isAfter(deadline)
            || !database.sql().fetchExists(HOST_PROCESSES, doer, Hosts.ALIVE)) {
          throw unavailable(host, "did not answer. It may or may not have done this");
        }
      }
    } finally {
      database.sql().deleteFrom(ERRANDS).where(ERRANDS.ID.eq(id)).execute();
    }
  }

  private static Failure unavailable(String host, String why) {
    return Failure.unavailable("host_unavailable", "The host %s %s.".formatted(host, why));
  }
}
