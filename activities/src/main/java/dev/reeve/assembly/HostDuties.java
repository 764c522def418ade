package dev.reeve.assembly;

import static dev.reeve.migrations.jooq.Tables.TRIALS;
import static org.jooq.impl.DSL.any;

import com.google.common.io.MoreFiles;
import dev.reeve.agent.workspace.FolderCopies;
import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.control.cluster.Leftovers;
import dev.reeve.control.cluster.Presence;
import dev.reeve.record.host.Cluster;
import dev.reeve.record.host.Errands;
import dev.reeve.record.host.HostFile;
import dev.reeve.record.host.Hosts;
import dev.reeve.record.host.Membership;
import dev.reeve.record.host.Placement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A process's life as a host's, from joining to leaving. */
final class HostDuties implements AutoCloseable {
  private static final String JOINED = "hosts/joined";
  private static final int SILENCES_PER_TERM = 3;

  private final Reeve reeve;
  private final Foundation foundation;
  private final Leftovers leftovers;
  private final FolderCopies copies;
  private final Cluster cluster;
  private final Config config;
  private final Presence presence;
  private final CompletableFuture<Boolean> inCluster = new CompletableFuture<>();

  HostDuties(Reeve reeve, Foundation foundation, Leftovers leftovers, FolderCopies copies) {
    this.reeve = reeve;
    this.foundation = foundation;
    this.leftovers = leftovers;
    this.copies = copies;
    cluster = foundation.cluster();
    config = foundation.resources().config();
    presence = new Presence(foundation.connections().bus());
  }

  void begin(boolean worker, Hosts.@Nullable Listener api) {
    Site site = foundation.resources().site();
    Duration silence = config.timing().heartbeatTimeout();
    Membership self = cluster.self();
    self.join(
        new Membership.Member(
            HostFile.in(site.home(), site.environment()),
            worker,
            api,
            silence.multipliedBy(SILENCES_PER_TERM)));
    Config.Servers servers = config.servers();
    if ((servers.redisUrl() == null || servers.temporalAddress() == null)
        && self.isAnotherHostUp()) {
      self.leave();
      throw Failure.invalid(
          "invalid_config",
          "Another home uses this database. Both must name the same servers.redis and servers.temporal too.");
    }
    beat();
    presence.repeat("host's heartbeat", silence.dividedBy(2), JOINED, this::beat);
    if (self.isCluster()) {
      foundation.connections().bus().publish(JOINED, "");
    }
  }

  void onceInCluster(Runnable action) {
    if (inCluster.isDone()) {
      action.run();
    } else {
      var _ = inCluster.thenRunAsync(action, Thread::startVirtualThread);
    }
  }

  /** The worker has stopped by now. */
  @Override
  public void close() {
    Membership self = cluster.self();
    try {
      if (self.isCluster() && self.isWorker()) {
        copies.flush();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    } finally {
      presence.close();
      self.leave();
    }
  }

  private void beat() {
    Membership self = cluster.self();
    boolean lapsed = self.renew(reeve.brain().sync().head().orElse(null));
    boolean first = self.isCluster() && !inCluster.isDone();
    if (first) {
      enterCluster();
    }
    if (self.isCluster() && self.isWorker() && (first || lapsed)) {
      reeve.releases().lookAgain();
    }
  }

  private void enterCluster() {
    Membership self = cluster.self();
    Duration sweep = config.timing().sweep();
    // An API lists too: its home may have run turns, and the others wait until that is known.
    if (!self.isListed()) {
      listFolders();
    }
    if (self.isWorker()) {
      String topic = Errands.topicOf(self.host());
      presence.repeat("look for errands", Duration.ofSeconds(1), topic, cluster.errands()::serve);
      presence.repeat("sweep of leftovers", sweep, JOINED, leftovers::sweep);
    }
    presence.repeat("look for logins", sweep, JOINED, reeve.secrets().logins()::followStore);
    presence.repeat("sync of the brain", sweep, JOINED, reeve.brain().sync()::sweepInTurn);
    inCluster.complete(true);
  }

  /** What the host made while it was alone has no placement, and no copy. */
  private void listFolders() {
    List<String> folders;
    try {
      folders =
          MoreFiles.listFiles(foundation.resources().site().sessions()).stream()
              .map(folder -> String.valueOf(folder.getFileName()))
              .filter(name -> !name.startsWith("."))
              .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    cluster.placements().placeAll(folders, Placement.Copy.NONE);
    cluster
        .placements()
        .placeAll(
            foundation
                .connections()
                .database()
                .sql()
                .selectDistinct(TRIALS.COMPARISON_ID)
                .from(TRIALS)
                .where(
                    TRIALS.RESULT.isNull(), TRIALS.RUN_ID.eq(any(folders.toArray(String[]::new))))
                .fetch(row -> "comparison/" + row.value1()),
            Placement.Copy.NEVER);
    // An older host that has not listed its own may have directories at the same paths.
    if (cluster.hosts().founder().filter(cluster.self().host()::equals).isPresent()) {
      foundation.projectHosts().adopt();
    }
    cluster.self().listed();
  }
}
