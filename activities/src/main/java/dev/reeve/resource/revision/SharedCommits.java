package dev.reeve.resource.revision;

import static dev.reeve.migrations.jooq.Tables.BRAIN_PACKS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.blob.Blobs;
import dev.reeve.base.db.Database;
import dev.reeve.base.git.Git;
import dev.reeve.record.host.Membership;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * In a cluster, gives every host the commits that runs, pins and candidates name. Those need not be
 * on any branch, so the brain's remote would not bring them.
 */
public final class SharedCommits implements Repository.Peers {
  private static final String REFS = "refs/reeve/shared/";

  private final Database database;
  private final Blobs blobs;
  private final Membership self;
  private final Set<String> shared = ConcurrentHashMap.newKeySet();
  private volatile long position;

  public SharedCommits(Database database, Blobs blobs, Membership self) {
    this.database = database;
    this.blobs = blobs;
    this.self = self;
  }

  @Override
  public void offer(Supplier<Git> git, String commit) {
    if (self.isCluster() && !shared.contains(commit)) {
      offerOnce(git, commit);
    }
  }

  @Override
  public void takeIn(Supplier<Git> git) {
    if (self.isCluster()
        && database.sql().fetchExists(BRAIN_PACKS, BRAIN_PACKS.POSITION.gt(position))) {
      takeInNew(git);
    }
  }

  private synchronized void offerOnce(Supplier<Git> git, String commit) {
    takeInNew(git);
    if (shared.contains(commit)) {
      return;
    }
    var wanted = new StringBuilder(commit + "\n");
    shared.forEach(known -> wanted.append('^').append(known).append('\n'));
    byte[] asked = wanted.toString().getBytes(UTF_8);
    String digest =
        blobs.put(git.get().feed(asked, "pack-objects", "--quiet", "--revs", "--stdout").checked());
    var _ =
        database.transaction(sql -> {
          // Rows then appear in the order of their positions.
          sql.execute("lock table brain_packs in exclusive mode");
          return sql.insertInto(BRAIN_PACKS, BRAIN_PACKS.REVISION, BRAIN_PACKS.DIGEST)
              .values(commit, digest)
              .onConflictDoNothing()
              .execute();
        });
    takeInNew(git);
  }

  private synchronized void takeInNew(Supplier<Git> git) {
    var packs =
        database
            .sql()
            .selectFrom(BRAIN_PACKS)
            .where(BRAIN_PACKS.POSITION.gt(position))
            .orderBy(BRAIN_PACKS.POSITION)
            .fetch();
    if (packs.isEmpty()) {
      return;
    }
    String held = git.get().run("for-each-ref", "--format=%(objectname)", REFS);
    for (var pack : packs) {
      if (!held.contains(pack.getRevision())) {
        var _ = git.get().feed(blobs.get(pack.getDigest()), "unpack-objects", "-q").checked();
        git.get().run("update-ref", REFS + pack.getRevision(), pack.getRevision());
      }
      shared.add(pack.getRevision());
      position = pack.getPosition();
    }
  }
}
