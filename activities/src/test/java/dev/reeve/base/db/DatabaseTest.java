package dev.reeve.base.db;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import dev.reeve.stack.fixture.TestServers;
import org.junit.jupiter.api.Test;

class DatabaseTest {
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
