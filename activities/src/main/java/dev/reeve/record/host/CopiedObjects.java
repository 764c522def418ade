package dev.reeve.record.host;

import static dev.reeve.migrations.jooq.Tables.BLOBS;
import static dev.reeve.migrations.jooq.Tables.COPIED_OBJECTS;
import static dev.reeve.migrations.jooq.Tables.PLACEMENTS;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.field;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.db.Cascade;
import dev.reeve.base.failure.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jooq.DSLContext;
import org.jooq.exception.IntegrityConstraintViolationException;

/**
 * The content of one folder's copy, in the blob store. Only the folder's host can change it. Being
 * compressed, a piece is never the very blob that holds a role or a fixture, which no row names.
 */
public record CopiedObjects(Placements placements, String folder) {
  private static final int PIECE = 4 << 20;
  private static final int AT_ONCE = 2_000;
  private static final int ATTEMPTS = 3;

  private static final String BORROW =
      """
      insert into copied_objects
      select distinct on (object) ?, object, piece, last, digest from copied_objects
      where object = any(?::text[]) and piece = 0 and last
      on conflict do nothing\
      """;
  private static final String ADD_BLOBS =
      "insert into blobs (digest, bytes) select * from unnest(?::text[], ?::bytea[]) on conflict do nothing";
  private static final String ADD_PIECES =
      """
      insert into copied_objects
      select ?, * from unnest(?::text[], ?::integer[], ?::boolean[], ?::text[]) on conflict do nothing\
      """;

  @SuppressWarnings("ArrayRecordComponent") // Pieces are never compared.
  private record Piece(String object, int number, boolean last, String digest, byte[] bytes) {}

  /** Adds those of the objects that it lacks. What another folder's copy has is not sent again. */
  public void add(Set<String> objects, Function<String, Path> files) throws IOException {
    for (List<String> some : Iterables.partition(Sets.difference(objects, whole()), AT_ONCE)) {
      change(sql -> sql.execute(BORROW, folder, some.toArray(String[]::new)));
    }
    List<Piece> batch = new ArrayList<>();
    long bytes = 0;
    for (String object : Sets.difference(objects, whole())) {
      Path file = files.apply(object);
      long last = Math.max(0, Files.size(file) - 1) / PIECE;
      try (InputStream in = Files.newInputStream(file)) {
        for (int number = 0; number <= last; number++) {
          byte[] packed = compressed(in.readNBytes(PIECE));
          batch.add(new Piece(object, number, number == last, Digests.of(packed), packed));
          bytes += packed.length;
          if (bytes >= PIECE || batch.size() == AT_ONCE) {
            store(batch);
            bytes = 0;
          }
        }
      }
    }
    store(batch);
  }

  public void keepOnly(Set<String> objects) {
    for (List<String> some : Iterables.partition(Sets.difference(whole(), objects), AT_ONCE)) {
      change(sql -> {
        var cascade = new Cascade(sql);
        cascade.delete(
            COPIED_OBJECTS.getName(),
            COPIED_OBJECTS
                .FOLDER
                .eq(folder)
                .and(COPIED_OBJECTS.OBJECT.eq(any(some.toArray(String[]::new)))));
        cascade.deleteUnnamedBlobs(cascade.releasedBlobs());
      });
    }
  }

  public Set<String> whole() {
    return sql()
        .select(COPIED_OBJECTS.OBJECT)
        .from(COPIED_OBJECTS)
        .where(COPIED_OBJECTS.FOLDER.eq(folder), COPIED_OBJECTS.LAST.isTrue())
        .fetchSet(COPIED_OBJECTS.OBJECT);
  }

  /** Writes each of the objects to a file of its name, holding few of them in memory. */
  public void download(Set<String> objects, Path directory) throws IOException {
    var pieces =
        sql()
            .select(COPIED_OBJECTS.OBJECT, COPIED_OBJECTS.DIGEST)
            .select(field("octet_length({0})", Integer.class, BLOBS.BYTES))
            .from(COPIED_OBJECTS.join(BLOBS).on(BLOBS.DIGEST.eq(COPIED_OBJECTS.DIGEST)))
            .where(COPIED_OBJECTS.FOLDER.eq(folder))
            .orderBy(COPIED_OBJECTS.OBJECT, COPIED_OBJECTS.PIECE)
            .fetch();
    pieces.removeIf(row -> !objects.contains(row.get(COPIED_OBJECTS.OBJECT)));
    for (int from = 0, to = 0; from < pieces.size(); from = to) {
      for (long bytes = 0; to < pieces.size() && bytes < PIECE; to++) {
        bytes += pieces.get(to).get(2, Integer.class);
      }
      var some = pieces.subList(from, to);
      String[] digests =
          some.stream().map(row -> row.get(COPIED_OBJECTS.DIGEST)).toArray(String[]::new);
      var blobs =
          sql().fetch(BLOBS, BLOBS.DIGEST.eq(any(digests))).intoMap(BLOBS.DIGEST, BLOBS.BYTES);
      for (var row : some) {
        byte[] packed = blobs.get(row.get(COPIED_OBJECTS.DIGEST));
        if (packed == null) {
          throw new IOException("The copy has changed meanwhile");
        }
        append(packed, directory.resolve(row.get(COPIED_OBJECTS.OBJECT)));
      }
    }
  }

  private static void append(byte[] packed, Path file) throws IOException {
    try (var in = new GZIPInputStream(new ByteArrayInputStream(packed));
        OutputStream out =
            Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
      in.transferTo(out);
    }
  }

  private static byte[] compressed(byte[] plain) throws IOException {
    var packed = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(packed)) {
      out.write(plain);
    }
    return packed.toByteArray();
  }

  /** Empties the batch. */
  private void store(List<Piece> batch) {
    if (batch.isEmpty()) {
      return;
    }
    // In one order, two hosts that store the same blobs cannot deadlock.
    batch.sort(Comparator.comparing(Piece::digest));
    String[] digests = batch.stream().map(Piece::digest).toArray(String[]::new);
    change(sql -> {
      sql.connection(connection -> {
        try (var statement = connection.prepareStatement(ADD_BLOBS)) {
          statement.setObject(1, digests);
          statement.setObject(2, batch.stream().map(Piece::bytes).toArray(byte[][]::new));
          statement.execute();
        }
      });
      sql.execute(
          ADD_PIECES,
          folder,
          batch.stream().map(Piece::object).toArray(String[]::new),
          batch.stream().map(Piece::number).toArray(Integer[]::new),
          batch.stream().map(Piece::last).toArray(Boolean[]::new),
          digests);
    });
    batch.clear();
  }

  private void change(Consumer<DSLContext> work) {
    for (int attempt = 1; ; attempt++) {
      try {
        var _ =
            placements
                .database()
                .transaction(sql -> {
                  if (sql.selectOne()
                      .from(PLACEMENTS)
                      .where(placements.held(folder))
                      .forShare()
                      .fetch()
                      .isEmpty()) {
                    throw Failure.conflict(
                        "workspace_moved", "Another host has taken " + folder + ".");
                  }
                  work.accept(sql);
                  return folder;
                });
        return;
      } catch (IntegrityConstraintViolationException e) {
        // Another folder's copy has just dropped or named one of these blobs.
        if (attempt == ATTEMPTS) {
          throw e;
        }
      }
    }
  }

  private DSLContext sql() {
    return placements.database().sql();
  }
}
