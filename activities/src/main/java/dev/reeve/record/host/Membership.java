package dev.reeve.record.host;

import static dev.reeve.migrations.jooq.Tables.HOSTS;
import static dev.reeve.migrations.jooq.Tables.HOST_PROCESSES;
import static java.util.Objects.requireNonNull;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.inline;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Ids;
import dev.reeve.base.failure.Failure;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jspecify.annotations.Nullable;

/** This process's place among the hosts. One that never joins is alone, and asks nothing. */
public final class Membership {
  /**
   * What a process says of itself.
   *
   * @param term for which it counts as alive after each renewal
   */
  public record Member(
      HostFile host, boolean worker, Hosts.@Nullable Listener api, Duration term) {}

  private final Database database;
  private final String process = Ids.next("process");
  private final Contact contact = new Contact(InstantSource.system());
  private volatile @Nullable Member member;
  private volatile boolean cluster;

  public Membership(Database database) {
    this.database = database;
  }

  /** Whether a second home has ever used the database. */
  public boolean isCluster() {
    return cluster;
  }

  public boolean isWorker() {
    return member().worker();
  }

  /** The name of this host. */
  public String host() {
    return member().host().name();
  }

  public void join(Member joining) {
    member = joining;
    cluster =
        database.transaction(sql -> {
          // Of two homes that start together, the second must see the first.
          sql.execute("lock table hosts in share row exclusive mode");
          refuseTwin(sql, joining.host());
          sql.insertInto(HOSTS, HOSTS.NAME, HOSTS.DISK, HOSTS.WORKER)
              .values(host(), joining.host().disk(), joining.worker())
              .onConflict(HOSTS.NAME)
              .doUpdate()
              .set(HOSTS.DISK, joining.host().disk())
              .set(HOSTS.WORKER, joining.worker() ? inline(true) : HOSTS.WORKER)
              .execute();
          sql.deleteFrom(HOST_PROCESSES)
              .where("{0} < now() - interval '1 day'", HOST_PROCESSES.EXPIRES_AT)
              .execute();
          extend(sql);
          return sql.fetchCount(HOSTS) > 1;
        });
  }

  /** Returns whether the process had counted as lost meanwhile. */
  public boolean renew(@Nullable String revision) {
    DSLContext sql = database.sql();
    boolean lapsed = !sql.fetchExists(HOST_PROCESSES, HOST_PROCESSES.ID.eq(process), Hosts.ALIVE);
    extend(sql);
    sql.update(HOSTS)
        .set(HOSTS.SEEN_AT, currentInstant())
        .set(HOSTS.REVISION, revision)
        .set(HOSTS.REMOVED, isWorker() ? inline(false) : HOSTS.REMOVED)
        .where(HOSTS.NAME.eq(host()))
        .execute();
    cluster = cluster || sql.fetchCount(HOSTS) > 1;
    return lapsed;
  }

  public void leave() {
    database
        .sql()
        .update(HOSTS)
        .set(HOSTS.SEEN_AT, currentInstant())
        .where(HOSTS.NAME.eq(host()))
        .execute();
    database.sql().deleteFrom(HOST_PROCESSES).where(HOST_PROCESSES.ID.eq(process)).execute();
  }

  /** Whether another host's silence is its own, and not an outage that this process shared. */
  public boolean trustsSilence() {
    return contact.hasLastedATerm();
  }

  /** Whether this host would have no worker without this process. */
  public boolean isLastWorker() {
    return !hasOthers(HOST_PROCESSES.HOST.eq(host()).and(HOST_PROCESSES.WORKER.isTrue()));
  }

  public boolean isAnotherHostUp() {
    return hasOthers(HOST_PROCESSES.HOST.ne(host()));
  }

  /** Whether the folders that the host had before it was one of several have their placements. */
  public boolean isListed() {
    return database.sql().fetchExists(HOSTS, HOSTS.NAME.eq(host()), HOSTS.LISTED.isTrue());
  }

  public void listed() {
    database.sql().update(HOSTS).set(HOSTS.LISTED, true).where(HOSTS.NAME.eq(host())).execute();
  }

  String process() {
    return process;
  }

  private boolean hasOthers(Condition which) {
    return database
        .sql()
        .fetchExists(HOST_PROCESSES, which, HOST_PROCESSES.ID.ne(process), Hosts.ALIVE);
  }

  private static void refuseTwin(DSLContext sql, HostFile host) {
    if (sql.fetchExists(HOSTS, HOSTS.NAME.eq(host.name()), HOSTS.DISK.ne(host.disk()))
        && sql.fetchExists(HOST_PROCESSES, HOST_PROCESSES.HOST.eq(host.name()), Hosts.ALIVE)) {
      throw Failure.conflict(
          "host_in_use",
          "This home is a copy of the host %s, which is up. To make it a host of its own, delete %s and empty its sessions directory."
              .formatted(host.name(), host.file()));
    }
  }

  private void extend(DSLContext sql) {
    Hosts.Listener api = member().api();
    Field<Instant> end =
        field("now() + ? * interval '1 millisecond'", Instant.class, member().term().toMillis());
    sql.insertInto(HOST_PROCESSES)
        .set(HOST_PROCESSES.ID, process)
        .set(HOST_PROCESSES.HOST, host())
        .set(HOST_PROCESSES.WORKER, isWorker())
        .set(HOST_PROCESSES.PORT, api == null ? null : api.port())
        .set(
            HOST_PROCESSES.ADDRESSES,
            api == null ? new String[0] : api.addresses().toArray(String[]::new))
        .set(HOST_PROCESSES.EXPIRES_AT, end)
        .onConflict(HOST_PROCESSES.ID)
        .doUpdate()
        .set(HOST_PROCESSES.EXPIRES_AT, end)
        .execute();
    contact.made(member().term());
  }

  private Member member() {
    return requireNonNull(member, "The process has not joined");
  }
}
