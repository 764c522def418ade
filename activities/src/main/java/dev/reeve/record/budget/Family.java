package dev.reeve.record.budget;

import static dev.reeve.migrations.jooq.Tables.SESSIONS;
import static java.util.Objects.requireNonNullElse;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import dev.reeve.record.journal.Usage;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What a session, its ancestors and all their children have spent. They may run on any workers, so
 * each shows its turn's usage in its row before a call, under one lock for the family.
 */
public final class Family {
  private final Spender spender;
  private final Usage soFar;
  private final Map<String, SessionsRecord> members;

  private Family(Spender spender, Usage soFar, Map<String, SessionsRecord> members) {
    this.spender = spender;
    this.soFar = soFar;
    this.members = members;
  }

  /** Lets the session's relatives see what its current turn has used. */
  public static void show(DSLContext transaction, String session, Usage ofTurn) {
    transaction
        .update(SESSIONS)
        .set(SESSIONS.PARKED_USAGE, Json.write(ofTurn))
        .where(SESSIONS.ID.eq(session))
        .execute();
  }

  static Family lock(DSLContext transaction, Spender spender, Usage soFar) {
    String root =
        requireNonNullElse(
            transaction.fetchValue(SESSIONS.ROOT, SESSIONS.ID.eq(spender.session())),
            spender.session());
    transaction.fetch("select pg_advisory_xact_lock(hashtextextended(?, 0))", "budget " + root);
    return new Family(
        spender,
        soFar,
        transaction
            .selectFrom(SESSIONS)
            .where(SESSIONS.ID.eq(root).or(SESSIONS.ROOT.eq(root)))
            .fetchMap(SESSIONS.ID));
  }

  /** Each turn's and session's purse that the next call comes out of, with what has come out. */
  Map<Purse, Limits> purses() {
    List<SessionsRecord> line =
        lineOf(Objects.requireNonNull(members.get(spender.session()))).toList().reversed();
    Map<Purse, Limits> purses = new LinkedHashMap<>();
    for (int place = 0; place < line.size(); place++) {
      SessionsRecord elder = line.get(place);
      // A fork of a child has its ceilings, but no parent.
      Spender.Payer payer = spender.lineage().get(spender.lineage().size() - line.size() + place);
      Usage ofChildren = below(child -> elder.getId().equals(child.getParent()));
      Usage ofTurnsChildren =
          below(child ->
              elder.getId().equals(child.getParent())
                  && elder.getTurn().equals(child.getParentTurn()));
      purses.put(
          Purse.ofTurn(payer, elder.getId(), elder.getTurn()),
          Limits.of(ofTurn(elder).plus(ofTurnsChildren)));
      purses.put(Purse.ofSession(payer, elder.getId()), Limits.of(total(elder).plus(ofChildren)));
    }
    return purses;
  }

  /** What these children and their own have spent. */
  private Usage below(Predicate<SessionsRecord> children) {
    return members.values().stream()
        .filter(member -> lineOf(member).anyMatch(children))
        .map(this::total)
        .reduce(Usage.NONE, Usage::plus);
  }

  private Stream<SessionsRecord> lineOf(SessionsRecord member) {
    return Stream.<@Nullable SessionsRecord>iterate(
            member, Objects::nonNull, one -> members.get(Objects.requireNonNull(one).getParent()))
        .map(Objects::requireNonNull);
  }

  private Usage total(SessionsRecord member) {
    return Json.read(member.getUsage(), Usage.class).plus(ofTurn(member));
  }

  private Usage ofTurn(SessionsRecord member) {
    if (member.getId().equals(spender.session())) {
      return soFar;
    }
    String shown = member.getParkedUsage();
    return shown == null ? Usage.NONE : Json.read(shown, Usage.class);
  }
}
