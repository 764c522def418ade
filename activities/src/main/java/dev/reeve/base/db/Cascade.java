package dev.reeve.base.db;

import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.field;
import static org.jooq.impl.DSL.name;
import static org.jooq.impl.DSL.row;
import static org.jooq.impl.DSL.select;
import static org.jooq.impl.DSL.selectOne;
import static org.jooq.impl.DSL.table;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;

/**
 * Deletes rows with all that refers to them. It learns the tables from PostgreSQL's catalogue, so
 * that a new one cannot be forgotten.
 */
public final class Cascade {
  private static final String BLOBS = "blobs";

  private static final String FOREIGN_KEYS =
      """
      select conrelid::regclass::text, confrelid::regclass::text,
        array(select attname::text from unnest(conkey) with ordinality as k(number, place)
          join pg_attribute on attrelid = conrelid and attnum = number order by place),
        array(select attname::text from unnest(confkey) with ordinality as k(number, place)
          join pg_attribute on attrelid = confrelid and attnum = number order by place)
      from pg_constraint
      where contype = 'f' and connamespace = current_schema()::regnamespace
        and conrelid <> confrelid and confdeltype not in ('n', 'd')\
      """;

  private static final String TABLES_WITH_COLUMN =
      """
      select relname::text from pg_class join pg_attribute on attrelid = pg_class.oid
      where relkind = 'r' and relnamespace = current_schema()::regnamespace
        and attname = ? and atttypid = 'text'::regtype order by 1\
      """;

  private record Key(
      String from, String to, List<Field<Object>> columns, List<Field<Object>> targets) {}

  private final DSLContext transaction;
  private final List<Key> keys;
  private final Set<String> released = new HashSet<>();

  public Cascade(DSLContext transaction) {
    this.transaction = transaction;
    keys =
        transaction
            .fetch(FOREIGN_KEYS)
            .map(row ->
                new Key(
                    row.get(0, String.class),
                    row.get(1, String.class),
                    fields(row.get(2, String[].class)),
                    fields(row.get(3, String[].class))));
  }

  /** The tables with a text column of this name. */
  public List<String> tablesWith(String column) {
    return transaction.fetch(TABLES_WITH_COLUMN, column).getValues(0, String.class);
  }

  public void delete(String table, Condition which) {
    for (Key key : keys) {
      if (key.to().equals(table)) {
        delete(
            key.from(),
            row(key.columns()).in(select(key.targets()).from(name(table)).where(which)));
      } else if (key.from().equals(table) && key.to().equals(BLOBS)) {
        Field<Object> digest = key.columns().getFirst();
        released.addAll(
            transaction
                .selectDistinct(digest)
                .from(name(table))
                .where(which, digest.isNotNull())
                .fetch(0, String.class));
      }
    }
    transaction.deleteFrom(table(name(table))).where(which).execute();
  }

  /** The digests of the blobs that the deleted rows named. */
  public Set<String> releasedBlobs() {
    return Set.copyOf(released);
  }

  /** Deletes those of these blobs that no row names. */
  public void deleteUnnamedBlobs(Set<String> digests) {
    Field<String> digest = field(name(BLOBS, "digest"), String.class);
    Condition unnamed = digest.eq(any(digests.toArray(String[]::new)));
    for (Key key : keys) {
      if (key.to().equals(BLOBS)) {
        unnamed =
            unnamed.andNotExists(
                selectOne()
                    .from(name(key.from()))
                    .where(
                        field(name(key.from(), key.columns().getFirst().getName()), String.class)
                            .eq(digest)));
      }
    }
    transaction.deleteFrom(table(name(BLOBS))).where(unnamed).execute();
  }

  private static List<Field<Object>> fields(String[] names) {
    return Stream.of(names).map(column -> field(name(column))).toList();
  }
}
