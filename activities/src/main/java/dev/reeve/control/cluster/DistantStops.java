package dev.reeve.control.cluster;

import dev.reeve.base.failure.Failure;
import dev.reeve.control.conversation.Stops;
import dev.reeve.record.host.Errands;
import dev.reeve.record.session.SessionId;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Has a stopped turn closed by its own host, which ends its jails and keeps what it wrote. */
public final class DistantStops implements Stops.Elsewhere {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private record Stop(SessionId id, int turn) {}

  private final Router router;
  private final Errands.Errand<Stop, Boolean> errand;

  public DistantStops(Router router, Supplier<Stops> stops) {
    this.router = router;
    errand =
        router
            .cluster()
            .errands()
            .define(
                "stop",
                Stop.class,
                Boolean.class,
                stop -> stops.get().endTurn(stop.id(), stop.turn()));
  }

  @Override
  public boolean closes(SessionId id, int turn) throws InterruptedException {
    Optional<String> host = router.otherHostOf(id);
    if (host.isEmpty()) {
      return false;
    }
    try {
      var _ = errand.on(host.get(), new Stop(id, turn), PATIENCE);
      return true;
    } catch (Failure _) {
      return false;
    }
  }
}
