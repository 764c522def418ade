package dev.reeve.record.session;

import dev.reeve.base.json.Json;
import dev.reeve.migrations.jooq.tables.records.SessionsRecord;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What binds a session beyond its role, for good. No approval lifts it, and the session's children
 * and forks inherit it.
 *
 * @param ceilings the roles of its ancestors, as they were when they spawned, the root's first
 */
public record Confines(List<Fence> fences, List<Ceiling> ceilings) {
  public static final Confines NONE = new Confines(List.of(), List.of());

  /** A restriction, whose value the feature that owns its kind interprets. */
  public record Fence(String kind, String value) {}

  /** A role, whose text is in the blob store under the digest. */
  public record Ceiling(String role, String digest) {}

  public Confines {
    fences = fences.stream().distinct().toList();
    ceilings = List.copyOf(ceilings);
  }

  /** The value of its fence of this kind. */
  public Optional<String> fence(String kind) {
    return fences.stream().filter(fence -> fence.kind().equals(kind)).map(Fence::value).findFirst();
  }

  public Confines with(Fence fence) {
    return new Confines(Stream.concat(fences.stream(), Stream.of(fence)).toList(), ceilings);
  }

  public Confines under(Ceiling ceiling) {
    return new Confines(fences, Stream.concat(ceilings.stream(), Stream.of(ceiling)).toList());
  }

  static Confines of(SessionsRecord session) {
    return session.getConfines() == null ? NONE : Json.read(session.getConfines(), Confines.class);
  }
}
