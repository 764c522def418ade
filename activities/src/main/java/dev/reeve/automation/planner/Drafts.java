package dev.reeve.automation.planner;

import dev.reeve.base.json.Json;
import dev.reeve.base.redis.Redis;
import dev.reeve.record.journal.Event;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.journal.StoredEvent;
import io.lettuce.core.RedisException;
import io.lettuce.core.SetArgs;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;

/** Each plan's draft: a snapshot in Redis, which the journal can always replace. */
public final class Drafts {
  private static final Logger log = LoggerFactory.getLogger(Drafts.class);
  private static final Duration LIFE = Duration.ofDays(7);

  private final Redis redis;
  private final Journal journal;

  public Drafts(Redis redis, Journal journal) {
    this.redis = redis;
    this.journal = journal;
  }

  /** The draft as it was after this many steps. */
  Draft at(String id, int step) {
    return step == 0
        ? Draft.NEW
        : snapshotOf(id).filter(draft -> draft.step() == step).orElseGet(() -> replay(id, step));
  }

  /** Only for a draft whose steps are committed. */
  void snapshot(String id, Draft draft) {
    try {
      var _ =
          redis.call(server -> server.set(key(id), Json.write(draft), SetArgs.Builder.px(LIFE)));
    } catch (RedisException e) {
      log.debug("{} has no snapshot, and will go on from its journal: {}", id, e.toString());
    }
  }

  void forget(String id) {
    try {
      var _ = redis.call(server -> server.del(key(id)));
    } catch (RedisException e) {
      log.debug("The snapshot of {} is left to expire: {}", id, e.toString());
    }
  }

  private Optional<Draft> snapshotOf(String id) {
    try {
      return Optional.ofNullable(redis.call(server -> server.get(key(id))))
          .map(stored -> Json.read(stored, Draft.class));
    } catch (RedisException | JacksonException _) {
      return Optional.empty();
    }
  }

  private Draft replay(String id, int step) {
    Draft draft = Draft.NEW;
    for (StoredEvent stored : journal.read(Plans.owner(id), 0, Integer.MAX_VALUE)) {
      if (draft.step() < step && stored.event() instanceof Event.PlanAdvanced advanced) {
        draft = draft.after(advanced);
      }
    }
    return draft;
  }

  private String key(String id) {
    return redis.key("plan:" + id);
  }
}
