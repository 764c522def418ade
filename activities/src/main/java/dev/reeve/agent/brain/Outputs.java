package dev.reeve.agent.brain;

import dev.reeve.agent.harness.Harness.Outcome;
import dev.reeve.agent.harness.Turn;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.artifact.Artifact;
import dev.reeve.record.artifact.Artifacts;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.snapshot.Entry;
import dev.reeve.resource.snapshot.SharedTree;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Stores what a session leaves in its artifacts directory, and hands artifacts on. */
public final class Outputs implements TurnHook {
  private static final Pattern ID = Pattern.compile("\\bart_[0-9a-z]+\\b");
  private static final int LARGEST = 16 << 20;
  private static final int MOST_FILES = 100;
  private static final int MOST_NAMES = 10_000;
  private static final int MOST_HANDED = 20;

  private final Artifacts artifacts;
  private final Sessions sessions;

  public Outputs(Artifacts artifacts, Sessions sessions) {
    this.artifacts = artifacts;
    this.sessions = sessions;
  }

  /** A child's task hands its parent those files, and the artifacts that its answer names. */
  @Override
  public Outcome completing(Turn turn, Outcome.Completed answer) {
    String owner = turn.journal().owner();
    List<Artifact> outputs = new ArrayList<>(storeAll(turn));
    if (turn.style().root() == null || turn.journal().turn() != Children.TASK_TURN) {
      return answer;
    }
    ID.matcher(answer.text())
        .results()
        .limit(MOST_HANDED)
        .flatMap(named -> artifacts.findFor(owner, named.group()).stream())
        .forEach(outputs::add);
    if (outputs.isEmpty()) {
      return answer;
    }
    String parent =
        Objects.requireNonNull(sessions.get(SessionId.ofOwner(owner).orElseThrow()).parent());
    return new Outcome.Completed(
        answer.text() + hand(new SessionId(parent), outputs), answer.output());
  }

  /**
   * The artifact of this id, or else of this file in the artifacts directory, which is stored now.
   *
   * @throws Failure if the session has neither
   */
  public Artifact find(Workplace workplace, String name) {
    if (ID.matcher(name).matches()) {
      return artifacts.readableBy(workplace.owner(), name);
    }
    String prefix = workplace.artifacts() + "/";
    String path = name.startsWith(prefix) ? name.substring(prefix.length()) : name;
    try {
      return store(workplace, path);
    } catch (IOException e) {
      throw Failure.notFound(
          "artifact_not_found",
          "%s is no artifact's id, and no file of up to 16 MiB in %s.".formatted(name, prefix));
    }
  }

  /** Returns the paragraph that tells the recipient, which is empty if there are none. */
  public String hand(SessionId recipient, List<Artifact> handed) {
    handed.forEach(artifact -> artifacts.hand(artifact, recipient.owner()));
    return handed.isEmpty()
        ? ""
        : handed.stream()
            .distinct()
            .map(it -> "- %s: %s, %d bytes".formatted(it.id(), Json.write(it.name()), it.size()))
            .collect(Collectors.joining("\n", "\n\nArtifacts, for read_artifact:\n", ""));
  }

  private List<Artifact> storeAll(Turn turn) {
    Workplace workplace = turn.workplace();
    String[] names = workplace.artifacts().toFile().list();
    if (names == null || Stream.of(names).allMatch(Outputs::isLongOutput)) {
      return List.of();
    }
    List<Artifact> stored = new ArrayList<>();
    try {
      List<SharedTree.Item> files =
          new SharedTree(workplace.artifacts())
              .list("", MOST_NAMES).stream()
                  .filter(item -> item.kind() == Entry.Kind.FILE && !isLongOutput(item.path()))
                  .sorted(Comparator.comparingLong(SharedTree.Item::changed).reversed())
                  .toList();
      Map<String, Artifact> known = artifacts.latestByName(workplace.owner());
      int leftOut = 0;
      int room = MOST_FILES;
      for (SharedTree.Item file : files) {
        Artifact last = known.get(file.path());
        Instant settled = Instant.EPOCH.plusNanos(file.changed()).plusSeconds(1);
        if (last != null && last.size() == file.size() && last.createdAt().isAfter(settled)) {
          stored.add(last);
        } else if (file.size() > LARGEST || room-- <= 0) {
          leftOut++;
        } else {
          stored.add(store(workplace, file.path()));
        }
      }
      if (leftOut > 0) {
        turn.notice(
            "%d of the files in %s are not stored as artifacts: a turn stores %d, of up to 16 MiB each."
                .formatted(leftOut, workplace.artifacts(), MOST_FILES));
      }
    } catch (IOException | Failure e) {
      turn.notice("Not all files in the artifacts directory are stored: " + e.getMessage());
    }
    return Collections.unmodifiableList(stored);
  }

  private Artifact store(Workplace workplace, String path) throws IOException {
    byte[] content = new SharedTree(workplace.artifacts()).read(path, LARGEST + 1);
    if (content.length > LARGEST) {
      throw new IOException(path + " is over 16 MiB.");
    }
    return artifacts.storeOnce(workplace.owner(), path, content);
  }

  /** Those were stored when their calls ended. */
  private static boolean isLongOutput(String name) {
    return name.matches("output-(\\d+\\.\\d+|.* of turn \\d+)\\.txt");
  }
}
