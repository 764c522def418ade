package dev.reeve.resource.revision;

import dev.reeve.record.journal.Event;
import dev.reeve.record.session.Confines;
import dev.reeve.record.session.RunPlace;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Rung;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Workplace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives each turn its brain: the running checkout, a pinned revision, or a clone of its own. */
public final class TurnBrains {
  /**
   * The brain of a turn that starts now.
   *
   * @param revision null if the brain has no commit
   */
  public record Source(Brain brain, @Nullable String revision, boolean pinned) {}

  /**
   * The host looks into these, and hides parts of them. A jail mounts each on itself in a clone, so
   * that no agent can move one or put a link in its place.
   */
  public static final List<String> ANCHORED = List.of("skills", "knowledge");

  private static final String ISOLATED =
      "/app/brain is a throwaway copy of the brain. You may write there, but nothing of it is kept after this turn.";
  private static final String PROPOSE =
      "/app/brain is your own copy of the brain. Edit its files in place, without git. When you give your final answer, your changes are proposed to a person, with that answer as their description.";

  private final Brain running;
  private final Repository repository;
  private final Clones clones;
  private final Path exports;

  /** Pinned revisions are unpacked in {@code exports}. */
  public TurnBrains(Brain running, Repository repository, Path exports) {
    this.running = running;
    this.repository = repository;
    this.exports = exports;
    clones = new Clones(repository);
  }

  public Brain running() {
    return running;
  }

  /** Holds read-only copies that are made again when they are missing. */
  public Path exports() {
    return exports;
  }

  /** A run's revision comes before its project's. */
  public Source source(@Nullable Project project, @Nullable RunPlace run) {
    if (run != null) {
      return new Source(at(run.revision()), run.revision(), true);
    }
    return project == null
        ? new Source(running, repository.head().orElse(null), false)
        : new Source(of(project), project.revision(), project.pinned());
  }

  /** Where the project's roles are read from. */
  public Brain of(@Nullable Project project) {
    return project != null && project.pinned() && project.revision() != null
        ? at(project.revision())
        : running;
  }

  /** Where that turn's role was read from. */
  public Brain ofTurn(Event.TurnStarted start) {
    return start.revision() != null && Boolean.TRUE.equals(start.pinned())
        ? at(start.revision())
        : running;
  }

  /** Read-only, and shared by all that are pinned to it. */
  public Brain at(String revision) {
    Path directory = exports.resolve(repository.share(revision));
    if (!Files.isDirectory(directory)) {
      repository.export(repository.tree(revision), directory, List.of());
    }
    return running.copyAt(directory);
  }

  /** The role with the directory that its turn sees as the brain. */
  public Role place(
      Role role, Event.TurnStarted start, int turn, Workplace workplace, Confines confines) {
    String revision = start.revision();
    // Strangers talk to a fenced session, and a clone would show them the surface.
    if (role.rung() == Rung.LIVE || !confines.fences().isEmpty()) {
      if (revision != null && Boolean.TRUE.equals(start.pinned())) {
        return role.in(at(revision).directory(), Rung.LIVE, role.prompt());
      }
      return role.rung() == Rung.LIVE ? role : role.in(role.brain(), Rung.LIVE, role.prompt());
    }
    boolean proposes = role.rung() == Rung.PROPOSE;
    Path clone =
        clones.open(
            workplace,
            turn,
            repository.share(revision == null ? repository.requireHead() : revision),
            proposes);
    return role.in(clone, role.rung(), role.prompt() + "\n\n" + (proposes ? PROPOSE : ISOLATED));
  }
}
