package dev.reeve.automation.upkeep;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class RestoredWorkTest {
  @Test
  void onlyALaterMigrationIsRefused() {
    RestoredWork.requireKnown(List.of("V1__create_schema.sql"));

    assertThatThrownBy(
            () -> RestoredWork.requireKnown(List.of("V1__create_schema.sql", "V999__later.sql")))
        .hasMessageContaining("from a newer Reeve");
  }
}
