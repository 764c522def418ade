package dev.reeve.base.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import dev.reeve.stack.fixture.TestServers;
import java.util.List;
import org.jooq.exception.DataAccessException;
import org.junit.jupiter.api.Test;

class DatabaseTest {
  @Test
  void aTransactionThatThrowsStoresNothingAndLeavesItsConnectionCommittingByItself() {
    try (var database = new Database(TestServers.shared().newDatabase())) {
      database.sql().execute("create table kept (n integer)");

      assertThatThrownBy(() ->
              database.transaction(transaction -> {
                transaction.execute("insert into kept values (1)");
                throw new IllegalStateException("second thoughts");
              }))
          .isInstanceOf(IllegalStateException.class);
      database.sql().execute("insert into kept values (2)");
      database.transaction(transaction -> transaction.execute("insert into kept values (3)"));

      assertThat(database.sql().fetchValues("select n from kept order by n"))
          .isEqualTo(List.of(2, 3));
    }
  }

  @Test
  void aConnectionThatIsLostBeforeTheCommitIsAnOutage() {
    try (var database = new Database(TestServers.shared().newDatabase())) {
      assertThatThrownBy(() ->
              database.transaction(transaction ->
                  database
                      .sql()
                      .fetchValue(
                          "select pg_terminate_backend(?, 5000)",
                          transaction.fetchValue("select pg_backend_pid()"))))
          .isInstanceOf(DataAccessException.class)
          .matches(Database::isOutage);
    }
  }

  @Test
  void oneFromANewerReleaseIsRefused() {
    String url = TestServers.shared().newDatabase();
    try (var database = new Database(url)) {
      database
          .sql()
          .execute(
              """
              insert into flyway_schema_history
              values (999, '999', 'later', 'SQL', 'V999__later.sql', 1, 'reeve', now(), 1, true)\
              """);
    }

    assertThatThrownBy(() -> new Database(url))
        .isInstanceOf(Failure.class)
        .hasMessageContaining("from a newer Reeve: it has the schema's version 999");
  }
}
