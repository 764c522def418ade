package dev.reeve.record.host;

import static dev.reeve.migrations.jooq.Tables.HOSTS;
import static dev.reeve.migrations.jooq.Tables.HOST_PROCESSES;
import static dev.reeve.migrations.jooq.Tables.PLACEMENTS;
import static org.jooq.impl.DSL.condition;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.noCondition;
import static org.jooq.impl.DSL.selectCount;
import static org.jooq.impl.DSL.val;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;

/** The homes that use this database, and which of them are alive. */
public final class Hosts {
  /** Where an API process listens. With no address, that is its own machine's loopback. */
  public record Listener(int port, List<String> addresses) {}

  static final Condition ALIVE = HOST_PROCESSES.EXPIRES_AT.gt(currentInstant());

  private static final String OUTLIVED_THE_START =
      """
      greatest(hosts.seen_at, (select max(expires_at) from host_processes where host = hosts.name))
      > least(now(),
        (select created_at from sessions where id = {0}),
        (select created_at from runs where id = {0}),
        (select created_at from comparisons where 'comparison/' || id = {0}))\
      """;

  private final Database database;

  public Hosts(Database database) {
    this.database = database;
  }

  /** Oldest first. */
  public List<Host> list() {
    Field<Integer> workers = processes(HOST_PROCESSES.WORKER.isTrue()).as("workers");
    Field<Integer> apis = processes(HOST_PROCESSES.PORT.isNotNull()).as("apis");
    Field<Integer> placed = placements(noCondition()).as("placed");
    Field<Integer> uncopied =
        placements(
                PLACEMENTS.COPY.in(Words.of(Placement.Copy.NONE), Words.of(Placement.Copy.NEVER)))
            .as("uncopied");
    return database
        .sql()
        .select(HOSTS.NAME, HOSTS.REMOVED, workers, apis, HOSTS.SEEN_AT, HOSTS.REVISION)
        .select(placed, uncopied)
        .from(HOSTS)
        .orderBy(HOSTS.POSITION)
        .fetch(row -> {
          Host.Status without = row.get(HOSTS.REMOVED) ? Host.Status.REMOVED : Host.Status.DOWN;
          return new Host(
              row.get(HOSTS.NAME),
              row.get(workers) + row.get(apis) > 0 ? Host.Status.UP : without,
              row.get(workers),
              row.get(apis),
              row.get(HOSTS.SEEN_AT),
              row.get(HOSTS.REVISION),
              row.get(placed),
              row.get(uncopied));
        });
  }

  /** The names of those with a live worker, oldest first. */
  public List<String> working() {
    return database
        .sql()
        .select(HOSTS.NAME)
        .from(HOSTS)
        .where(processes(HOST_PROCESSES.WORKER.isTrue()).gt(0))
        .orderBy(HOSTS.POSITION)
        .fetch(HOSTS.NAME);
  }

  public boolean isRemoved(String name) {
    return database.sql().fetchExists(HOSTS, HOSTS.NAME.eq(name), HOSTS.REMOVED.isTrue());
  }

  /** Stops waiting for a host that will not come back. */
  public Host remove(String name) {
    if (get(name).workers() > 0) {
      throw Failure.conflict("host_up", name + " has a worker that is up. Stop that first.");
    }
    database.sql().update(HOSTS).set(HOSTS.REMOVED, true).where(HOSTS.NAME.eq(name)).execute();
    return get(name);
  }

  /** The host that worked alone, and has yet to list its folders. */
  public Optional<String> founder() {
    return founder(noCondition());
  }

  /** The same, unless it was gone before the session, run or comparison of this folder began. */
  public Optional<String> founderOf(String folder) {
    return founder(condition(OUTLIVED_THE_START, val(folder)));
  }

  private Optional<String> founder(Condition which) {
    return database
        .sql()
        .select(HOSTS.NAME)
        .from(HOSTS)
        .where(HOSTS.WORKER.isTrue(), HOSTS.LISTED.isFalse(), HOSTS.REMOVED.isFalse(), which)
        .orderBy(HOSTS.POSITION)
        .limit(1)
        .fetchOptional(HOSTS.NAME);
  }

  /** With those of silent processes, which may only be frozen. */
  public List<Listener> listeners() {
    return database
        .sql()
        .select(HOST_PROCESSES.PORT, HOST_PROCESSES.ADDRESSES)
        .from(HOST_PROCESSES)
        .where(HOST_PROCESSES.PORT.isNotNull())
        .fetch(row -> new Listener(row.value1(), List.of(row.value2())));
  }

  private Host get(String name) {
    return list().stream()
        .filter(host -> host.name().equals(name))
        .findFirst()
        .orElseThrow(() -> Failure.notFound("host_not_found", "There is no host " + name + "."));
  }

  private static Field<Integer> processes(Condition which) {
    return field(
        selectCount().from(HOST_PROCESSES).where(HOST_PROCESSES.HOST.eq(HOSTS.NAME), ALIVE, which));
  }

  private static Field<Integer> placements(Condition which) {
    return field(selectCount().from(PLACEMENTS).where(PLACEMENTS.HOST.eq(HOSTS.NAME), which));
  }
}
