package dev.reeve.record.host;

import static dev.reeve.migrations.jooq.Tables.LEFTOVERS;
import static dev.reeve.migrations.jooq.Tables.PLACEMENTS;
import static org.jooq.impl.DSL.currentInstant;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.when;

import dev.reeve.base.db.Cascade;
import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.migrations.jooq.tables.records.PlacementsRecord;
import dev.reeve.record.host.Placement.Copy;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.UpdateSetMoreStep;

/** Which host has each folder. Every change is this host's, to a folder that it has or takes. */
public record Placements(Database database, Membership self) {
  public Optional<Placement> find(String folder) {
    return database
        .sql()
        .fetchOptional(PLACEMENTS, PLACEMENTS.SESSION_ID.eq(folder))
        .map(Placements::placement);
  }

  /** Whether another host has it. */
  public boolean isElsewhere(String folder) {
    return self.isCluster() && find(folder).filter(found -> !isHere(found)).isPresent();
  }

  public boolean isHere(Placement placement) {
    return placement.host().equals(self.host());
  }

  /** Gives the folder to this host, unless one has it. */
  public Placement place(String folder, Copy copy) {
    placeAll(List.of(folder), copy);
    return find(folder).orElseThrow();
  }

  public void placeAll(Collection<String> folders, Copy copy) {
    database
        .sql()
        .execute(
            "insert into placements (session_id, host, copy) select unnest(?::text[]), ?, ? on conflict do nothing",
            folders.toArray(String[]::new),
            self.host(),
            Words.of(copy));
  }

  /** Takes the folder from its host, unless it or its copy has changed since it was seen. */
  public boolean take(Placement seen) {
    return advance()
            .set(PLACEMENTS.HOST, self.host())
            .set(PLACEMENTS.COPY, Words.of(seen.copy() == Copy.NEVER ? Copy.NEVER : Copy.CURRENT))
            .where(PLACEMENTS.SESSION_ID.eq(seen.folder()), PLACEMENTS.VERSION.eq(seen.version()))
            .and(is(seen.copy()))
            .and(PLACEMENTS.PARCEL.isNotDistinctFrom(seen.parcel()))
            .execute()
        == 1;
  }

  /** Before a write. False if another host has taken the folder. */
  public boolean beginWriting(String folder) {
    placeAll(List.of(folder), Copy.NONE);
    return advance()
            .set(
                PLACEMENTS.COPY,
                when(is(Copy.CURRENT), inline(Words.of(Copy.BEHIND))).otherwise(PLACEMENTS.COPY))
            .where(held(folder))
            .execute()
        == 1;
  }

  /** False if another host has taken the folder. */
  public boolean copied(String folder, String parcel) {
    return database
            .sql()
            .update(PLACEMENTS)
            .set(PLACEMENTS.COPY, Words.of(Copy.BEHIND))
            .set(PLACEMENTS.PARCEL, parcel)
            .set(PLACEMENTS.COPIED_AT, currentInstant())
            .where(held(folder))
            .execute()
        == 1;
  }

  /** Sets the state of the copy, unless a write has begun since the folder was seen. */
  public void settle(Placement seen, Copy copy) {
    database
        .sql()
        .update(PLACEMENTS)
        .set(PLACEMENTS.COPY, Words.of(copy))
        .where(held(seen.folder()), PLACEMENTS.VERSION.eq(seen.version()))
        .execute();
  }

  /** This host's folders that have been written since they were copied. */
  public List<String> behind() {
    return database
        .sql()
        .select(PLACEMENTS.SESSION_ID)
        .from(PLACEMENTS)
        .where(PLACEMENTS.HOST.eq(self.host()), is(Copy.BEHIND))
        .fetch(PLACEMENTS.SESSION_ID);
  }

  /** Deletes the placement and the copy of a folder that is no session's. */
  public void forget(String folder) {
    if (self.isCluster()) {
      var _ =
          database.transaction(transaction -> {
            var cascade = new Cascade(transaction);
            cascade.delete(PLACEMENTS.getName(), PLACEMENTS.SESSION_ID.eq(folder));
            cascade.deleteUnnamedBlobs(cascade.releasedBlobs());
            return folder;
          });
    }
  }

  /** What this host must clear away, each with whether it holds work that no copy had. */
  public Map<String, Boolean> leftovers() {
    return database
        .sql()
        .select(LEFTOVERS.FOLDER, LEFTOVERS.STRANDED)
        .from(LEFTOVERS)
        .where(LEFTOVERS.HOST.eq(self.host()))
        .fetchMap(LEFTOVERS.FOLDER, LEFTOVERS.STRANDED);
  }

  public void cleared(String folder) {
    database
        .sql()
        .deleteFrom(LEFTOVERS)
        .where(LEFTOVERS.HOST.eq(self.host()), LEFTOVERS.FOLDER.eq(folder))
        .execute();
  }

  Condition held(String folder) {
    return PLACEMENTS.SESSION_ID.eq(folder).and(PLACEMENTS.HOST.eq(self.host()));
  }

  private UpdateSetMoreStep<PlacementsRecord> advance() {
    return database.sql().update(PLACEMENTS).set(PLACEMENTS.VERSION, PLACEMENTS.VERSION.plus(1));
  }

  private static Condition is(Copy copy) {
    return PLACEMENTS.COPY.eq(Words.of(copy));
  }

  private static Placement placement(PlacementsRecord row) {
    return new Placement(
        row.getSessionId(),
        row.getHost(),
        row.getVersion(),
        Words.to(Copy.class, row.getCopy()),
        row.getParcel(),
        row.getCopiedAt());
  }
}
