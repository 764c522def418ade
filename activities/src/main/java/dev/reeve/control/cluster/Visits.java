package dev.reeve.control.cluster;

import dev.reeve.agent.workspace.FolderCopies;
import dev.reeve.record.host.Cluster;
import dev.reeve.record.host.Errands;
import dev.reeve.record.host.Route;
import dev.reeve.record.session.SessionId;
import java.util.function.Function;

/** Work on a session's files from outside its turns, which is done on the host that has them. */
public record Visits(Cluster cluster, Router router, FolderCopies copies) {
  /** Whether the session's copy must be renewed afterwards. */
  public enum Access {
    READ,
    WRITE
  }

  /** One kind of visit, which every process defines alike. */
  public final class Visit<Q, A> {
    private final Errands.Errand<Q, A> errand;

    private Visit(
        String kind,
        Class<Q> request,
        Class<A> answer,
        Function<Q, SessionId> session,
        Errands.Work<Q, A> work) {
      errand =
          cluster
              .errands()
              .define(
                  kind,
                  request,
                  answer,
                  asked ->
                      switch (router.toSession(session.apply(asked))) {
                        case Route.Here _ -> work.on(asked);
                        case Route.There(String host) -> elsewhere(host, asked);
                        case Route.Nowhere nowhere -> throw nowhere.failure();
                      });
    }

    /**
     * Does it where the session is.
     *
     * @throws dev.reeve.base.failure.Failure {@code host_unavailable}, saying what it waits for
     */
    public A pay(Q request) throws InterruptedException {
      return errand.here(request);
    }

    private A elsewhere(String host, Q request) throws InterruptedException {
      return errand.askOf(host, request);
    }
  }

  public <Q, A> Visit<Q, A> define(
      String kind,
      Access access,
      Class<Q> request,
      Class<A> answer,
      Function<Q, SessionId> session,
      Errands.Work<Q, A> work) {
    return new Visit<>(
        kind,
        request,
        answer,
        session,
        asked -> {
          try {
            return work.on(asked);
          } finally {
            if (access == Access.WRITE && cluster.self().isCluster()) {
              renewCopy(session.apply(asked));
            }
          }
        });
  }

  private void renewCopy(SessionId id) throws InterruptedException {
    if (!router.isFixed(id)) {
      copies.changed(router.foldersOf(id));
    }
  }
}
