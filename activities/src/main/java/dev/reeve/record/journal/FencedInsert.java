package dev.reeve.record.journal;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import org.postgresql.PGConnection;

/**
 * The one statement that writes events. It share-locks each journal at the writer's epoch, so a
 * claim either waits for the write or makes it store nothing. Repeating it is harmless.
 */
enum FencedInsert {
  /** Passes over a journal that a transaction holds, so that one session cannot stall a group. */
  SKIPPING_LOCKED("skip locked"),
  WAITING("");

  private static final String TEMPLATE =
      """
      with held as (
        select batch.n, batch.owner
        from unnest(?::text[], ?::bigint[]) with ordinality as batch (owner, epoch, n),
          lateral (select from journals where owner = batch.owner and epoch = batch.epoch for share %s) as fence
      ), written as (
        insert into events (owner, sequence, turn, type, data)
        select owner, sequence, turn, type, data
        from unnest(?::integer[], ?::bigint[], ?::integer[], ?::text[], ?::text[]) as event (n, sequence, turn, type, data)
          join held using (n)
        on conflict do nothing
      )
      select n from held
      """;

  private final String sql;

  FencedInsert(String lockWait) {
    sql = TEMPLATE.replace("%s", lockWait);
  }

  /** Returns the indexes of the batches that are now stored. */
  BitSet write(Connection connection, List<Batch> batches) throws SQLException {
    int size = batches.stream().mapToInt(batch -> batch.rows().size()).sum();
    var owners = new String[batches.size()];
    var epochs = new long[batches.size()];
    var ordinals = new int[size];
    var sequences = new long[size];
    var turns = new int[size];
    var types = new String[size];
    var data = new String[size];
    for (int n = 0, at = 0; n < batches.size(); n++) {
      owners[n] = batches.get(n).claim().owner();
      epochs[n] = batches.get(n).claim().epoch();
      for (Batch.Row row : batches.get(n).rows()) {
        ordinals[at] = n + 1;
        sequences[at] = row.sequence();
        turns[at] = row.turn();
        types[at] = row.type();
        data[at++] = row.data();
      }
    }
    PGConnection postgres = connection.unwrap(PGConnection.class);
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      statement.setArray(1, postgres.createArrayOf("text", owners));
      statement.setArray(2, postgres.createArrayOf("int8", epochs));
      statement.setArray(3, postgres.createArrayOf("int4", ordinals));
      statement.setArray(4, postgres.createArrayOf("int8", sequences));
      statement.setArray(5, postgres.createArrayOf("int4", turns));
      statement.setArray(6, postgres.createArrayOf("text", types));
      statement.setArray(7, postgres.createArrayOf("text", data));
      var stored = new BitSet();
      try (ResultSet held = statement.executeQuery()) {
        while (held.next()) {
          stored.set(held.getInt(1) - 1);
        }
      }
      return stored;
    }
  }
}
