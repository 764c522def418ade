package dev.reeve.control.cluster;

import static dev.reeve.control.cluster.Visits.Access.READ;
import static dev.reeve.control.cluster.Visits.Access.WRITE;

import dev.reeve.agent.workspace.SessionChanges;
import dev.reeve.base.db.Ids;
import dev.reeve.base.failure.Failure;
import dev.reeve.control.conversation.Forks;
import dev.reeve.record.host.Placement.Copy;
import dev.reeve.record.host.Placements;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.snapshot.Patch;
import dev.reeve.resource.snapshot.Undone;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Diffs, undos and forks, from any process of a deployment. */
public final class SessionVisits {
  private static final int LARGEST_PATCH = 48 << 20;

  /** Opens where a patch goes, once it is known that there is one. */
  @FunctionalInterface
  public interface Target {
    OutputStream open() throws IOException;
  }

  private record Look(SessionId id, @Nullable Integer turn, boolean binaries) {}

  private record Stats(List<Patch.Stat> files) {}

  private record Undo(SessionId id, @Nullable Integer turn, boolean force) {}

  private record Fork(
      SessionId origin,
      SessionId source,
      @Nullable Integer turn,
      SessionId id,
      @Nullable String runtime) {}

  private final Visits visits;
  private final SessionChanges changes;
  private final Forks forks;
  private final Visits.Visit<Look, Stats> stats;
  private final Visits.Visit<Look, byte[]> patch;
  private final Visits.Visit<Undo, Undone> undo;
  private final Visits.Visit<SessionId, Undone> revert;
  private final Visits.Visit<Fork, Forks.Forked> fork;

  public SessionVisits(Visits visits, SessionChanges changes, Forks forks) {
    this.visits = visits;
    this.changes = changes;
    this.forks = forks;
    stats =
        visits.define(
            "changes",
            READ,
            Look.class,
            Stats.class,
            Look::id,
            look -> new Stats(changes.patch(look.id(), look.turn(), Patch::stats)));
    patch = visits.define("diff", READ, Look.class, byte[].class, Look::id, this::patchHere);
    undo =
        visits.define(
            "undo",
            WRITE,
            Undo.class,
            Undone.class,
            Undo::id,
            asked -> changes.undo(asked.id(), asked.turn(), asked.force()));
    revert =
        visits.define("revert", WRITE, SessionId.class, Undone.class, id -> id, changes::revert);
    fork =
        visits.define("fork", READ, Fork.class, Forks.Forked.class, Fork::source, this::forkHere);
  }

  public List<Patch.Stat> changes(SessionId id, @Nullable Integer turn)
      throws InterruptedException {
    return stats.pay(new Look(existing(id), turn, false)).files();
  }

  public void diff(SessionId id, @Nullable Integer turn, boolean binaries, Target target)
      throws IOException, InterruptedException {
    var look = new Look(existing(id), turn, binaries);
    if (visits.router().isAtHand(id)) {
      write(look, target);
    } else {
      byte[] whole = patch.pay(look);
      target.open().write(whole);
    }
  }

  public Undone undo(SessionId id, @Nullable Integer turn, boolean force)
      throws InterruptedException {
    return undo.pay(new Undo(existing(id), turn, force));
  }

  public Undone revert(SessionId id) throws InterruptedException {
    return revert.pay(existing(id));
  }

  /** The fork begins on the host that has the turn's snapshot. */
  public Forks.Forked fork(
      SessionId origin, @Nullable Integer turn, @Nullable SessionId named, @Nullable String runtime)
      throws InterruptedException {
    SessionId id = named == null ? new SessionId(Ids.next("fork")) : named;
    return fork.pay(new Fork(origin, forks.source(origin, turn), turn, id, runtime));
  }

  private Forks.Forked forkHere(Fork asked) throws IOException, InterruptedException {
    Placements placements = visits.cluster().placements();
    String folder = asked.id().value();
    boolean places =
        placements.self().isCluster() && visits.router().sessions().find(asked.id()).isEmpty();
    if (places) {
      // A fork of that name that failed may have left its placement.
      placements.forget(folder);
      // A fork of a project's own directory holds the user's masked files too.
      Copy copy = visits.router().isFixed(asked.source()) ? Copy.NEVER : Copy.NONE;
      var _ = visits.router().moves().begin(folder, copy);
    }
    Forks.Forked forked = forks.fork(asked.origin(), asked.turn(), asked.id(), asked.runtime());
    if (places) {
      visits.copies().changed(List.of(folder));
    }
    return forked;
  }

  private byte[] patchHere(Look look) throws InterruptedException {
    var whole =
        new ByteArrayOutputStream() {
          @Override
          public synchronized void write(byte[] bytes, int from, int length) {
            if (count + (long) length > LARGEST_PATCH) {
              throw Failure.tooLarge(
                  "diff_too_large",
                  "The patch is over 48 MiB, too large to fetch from another host. Ask for one turn, or leave binaries out.");
            }
            super.write(bytes, from, length);
          }
        };
    write(look, () -> whole);
    return whole.toByteArray();
  }

  private void write(Look look, Target target) throws InterruptedException {
    var _ =
        changes.patch(
            look.id(),
            look.turn(),
            found -> {
              found.write(target.open(), look.binaries());
              return found;
            });
  }

  /** So that no folder is placed for a session that does not exist. */
  private SessionId existing(SessionId id) {
    return new SessionId(visits.router().sessions().get(id).id());
  }
}
