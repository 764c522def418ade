package dev.reeve.base.db;

import com.google.common.base.Throwables;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.Migrations;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.SQLDialect;
import org.jooq.conf.Settings;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;

/** The pool of connections to a migrated PostgreSQL database. */
public final class Database implements AutoCloseable {
  /** After a commit there is nothing to undo, and nothing is sent. */
  private interface Undoing extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  /** Long enough for PostgreSQL to restart, so that work in hand is not lost to that. */
  public static final Duration OUTAGE_PATIENCE = Duration.ofSeconds(30);

  private static final Duration TRY_AGAIN_AFTER = Duration.ofMillis(250);
  private static final int POOL_SIZE = 12;

  /**
   * The time-out makes a frozen process give up its locks. Planning a statement anew costs more
   * than running it, so plans are kept, and one made while a table is small must not scan it later.
   */
  private static final String SESSION_SETTINGS =
      """
      set idle_in_transaction_session_timeout = '5s';
      set plan_cache_mode = force_generic_plan;
      set enable_seqscan = off;
      set jit = off\
      """;

  /** Connection errors, lack of resources, an operator's intervention, and the time-out above. */
  private static final Pattern OUTAGE_STATE = Pattern.compile("08|53|57|25P03");

  private final HikariDataSource pool;
  private final DSLContext sql;

  public Database(String jdbcUrl) {
    var config = new HikariConfig();
    config.setPoolName("reeve");
    config.setJdbcUrl(jdbcUrl);
    config.setMaximumPoolSize(POOL_SIZE);
    config.setMinimumIdle(2);
    config.setConnectionTimeout(10_000);
    config.setConnectionInitSql(SESSION_SETTINGS);
    // Server errors would otherwise quote stored values in the log.
    config.addDataSourceProperty("logServerErrorDetail", "false");
    pool = new HikariDataSource(config);
    try {
      Migrations.apply(pool);
    } catch (RuntimeException e) {
      pool.close();
      throw e instanceof Migrations.NewerDatabase
          ? Failure.conflict("newer_database", String.valueOf(e.getMessage()))
          : e;
    }
    sql = DSL.using(pool, SQLDialect.POSTGRES, new Settings().withExecuteLogging(false));
  }

  /** Whether the failure says that the server is out of reach, so that trying again may help. */
  public static boolean isOutage(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause ->
            cause instanceof SQLTransientException
                || (cause instanceof SQLException sql
                    && OUTAGE_STATE.matcher(String.valueOf(sql.getSQLState())).lookingAt()));
  }

  /**
   * Repeats work that is safe to repeat for as long as the server is out of reach, up to this long.
   * An interrupt ends the wait, and stays set.
   */
  public static <T> T despiteOutage(Duration patience, Supplier<T> work) {
    Instant giveUpAt = Instant.now().plus(patience);
    while (true) {
      try {
        return work.get();
      } catch (DataAccessException e) {
        if (!isOutage(e)
            || Instant.now().isAfter(giveUpAt)
            || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        LockSupport.parkNanos(TRY_AGAIN_AFTER.toNanos());
      }
    }
  }

  /** By PostgreSQL's clock, which is the one that all processes share. */
  public static Field<Instant> fromNow(Duration time) {
    return DSL.field("now() + ? * interval '1 ms'", Instant.class, time.toMillis());
  }

  /** Whether the server answers within this long. */
  public boolean answersWithin(Duration time) {
    return CompletableFuture.supplyAsync(
            () -> sql.fetchValue(DSL.one()) == 1, Thread::startVirtualThread)
        .exceptionally(_ -> false)
        .completeOnTimeout(false, time.toMillis(), TimeUnit.MILLISECONDS)
        .join();
  }

  /** For single statements, each of which commits by itself. */
  public DSLContext sql() {
    return sql;
  }

  /**
   * jOOQ's own transactions ask the server for the isolation level first, which is a round trip.
   */
  public <T> T transaction(Function<DSLContext, T> work) {
    try (Connection connection = pool.getConnection();
        Undoing _ = connection::rollback) {
      connection.setAutoCommit(false);
      T result = work.apply(sql.configuration().derive(connection).dsl());
      connection.commit();
      return result;
    } catch (SQLException e) {
      throw new DataAccessException("A transaction failed: " + e.getMessage(), e);
    }
  }

  /** For the one statement that is too hot to render each time. */
  public Connection connection() throws SQLException {
    return pool.getConnection();
  }

  @Override
  public void close() {
    pool.close();
  }
}
