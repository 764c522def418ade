package dev.reeve.migrations;

import java.util.stream.Stream;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.MigrationInfo;
import org.flywaydb.core.api.MigrationState;
import org.flywaydb.core.api.exception.FlywayValidateException;

/** Brings a database up to this release's schema. */
public final class Migrations {
  /** The database has a migration that this release lacks. It was left as it was. */
  public static final class NewerDatabase extends RuntimeException {
    private NewerDatabase(MigrationInfo unknown) {
      super(
          "The database is from a newer Reeve: it has the schema's version %s, which this release does not know. Upgrade Reeve, or restore a backup from before the upgrade."
              .formatted(unknown.getVersion()));
    }
  }

  private Migrations() {}

  /** Whether this release has the migration of this file name. */
  public static boolean has(String script) {
    return Migrations.class.getResource("/db/migration/" + script) != null;
  }

  /** Safe to call from several processes at once. */
  public static void apply(DataSource database) {
    Flyway flyway =
        Flyway.configure(Migrations.class.getClassLoader())
            .dataSource(database)
            .ignoreMigrationPatterns(new String[0])
            .load();
    try {
      flyway.migrate();
    } catch (FlywayValidateException invalid) {
      throw Stream.of(flyway.info().applied())
          .filter(applied -> applied.getState() == MigrationState.FUTURE_SUCCESS)
          .findFirst()
          .<RuntimeException>map(NewerDatabase::new)
          .orElse(invalid);
    }
  }
}
