package dev.reeve.migrations;

import javax.sql.DataSource;
import org.flywaydb.core.Flyway;

/** Brings a database up to this release's schema. */
public final class Migrations {
  private Migrations() {}

  /** Safe to call from several processes at once. Refuses a database from a newer release. */
  public static void apply(DataSource database) {
    Flyway.configure(Migrations.class.getClassLoader())
        .dataSource(database)
        .ignoreMigrationPatterns(new String[0])
        .load()
        .migrate();
  }
}
