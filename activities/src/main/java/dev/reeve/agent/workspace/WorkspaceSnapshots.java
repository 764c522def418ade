package dev.reeve.agent.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.reeve.base.failure.Failure;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.snapshot.GitIndex;
import dev.reeve.resource.snapshot.SecretFinder;
import dev.reeve.resource.snapshot.SessionSnapshots;
import dev.reeve.resource.snapshot.Snapshots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds a workplace's snapshots, for which git's part is asked in a jail. */
public final class WorkspaceSnapshots {
  private static final Logger log = LoggerFactory.getLogger(WorkspaceSnapshots.class);
  private static final String READ_INDEX =
      """
      # git waits for ever on a pipe in the place of one of its files.
      staged=$(timeout 10 git ls-files -z --stage -v | git hash-object --stdin)
      printf '%s\\0' "$staged"
      timeout 10 git ls-files -z --cached --ignored --exclude-standard
      """;

  private final Snapshots snapshots;
  private final JailedGit git;

  public WorkspaceSnapshots(Path directory, JailedGit git) {
    this.git = git;
    snapshots = new Snapshots(directory, workspace -> index(git, workspace), Clock.systemUTC());
  }

  public Snapshots all() {
    return snapshots;
  }

  SessionSnapshots of(Workplace workplace) {
    Path workspace = directory(workplace);
    return snapshots.of(
        SessionId.ofOwner(workplace.owner()).orElseThrow().value(),
        workspace,
        isInPlace(workplace) ? paths -> secretsAmong(paths, workspace) : SecretFinder.NONE);
  }

  private List<String> secretsAmong(List<String> paths, Path workspace)
      throws InterruptedException {
    if (paths.stream().noneMatch(SecretFile::mayBeAt)) {
      return List.of();
    }
    Set<String> changed = Set.copyOf(paths);
    List<SecretSearch.Found> secrets =
        SecretSearch.in(workspace).stream()
            .filter(secret -> changed.contains(secret.path()))
            .toList();
    Map<String, String> staged = StagedSecrets.read(git, workspace, List.of(), secrets);
    return secrets.stream()
        .filter(secret ->
            secret.text() == null
                ? SecretFile.mayBeAt(secret.path())
                : !secret.text().equals(staged.get(secret.path())))
        .map(SecretSearch.Found::path)
        .toList();
  }

  static boolean isInPlace(Workplace workplace) {
    return workplace.project() != null && !workplace.isWorktree();
  }

  /**
   * A project's path was real when it was admitted. A link in it since then must not be followed.
   */
  static Path directory(Workplace workplace) {
    if (isInPlace(workplace)) {
      return workplace.workspace();
    }
    try {
      // Unlike a real path, a canonical one need not exist yet.
      return workplace.workspace().toFile().getCanonicalFile().toPath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void tidyLater() {
    Thread.ofPlatform()
        .daemon()
        .name("snapshot-retention")
        .start(() -> {
          try {
            snapshots.tidy();
          } catch (IOException | UncheckedIOException e) {
            log.warn("Old snapshots cannot be deleted: {}", e.toString());
          }
        });
  }

  private static GitIndex index(JailedGit git, Path workspace) throws InterruptedException {
    if (!Files.exists(workspace.resolve(".git"), NOFOLLOW_LINKS)) {
      return GitIndex.NONE;
    }
    try {
      byte[] output = git.run(workspace, List.of(), READ_INDEX, List.of(), new byte[0]);
      List<String> fields = List.of(new String(output, ISO_8859_1).split("\0", -1));
      return new GitIndex(fields.getFirst(), fields.subList(1, fields.size() - 1));
    } catch (Failure e) {
      // A wrecked repository is what undo is for.
      log.debug("git cannot read {}: {}", workspace, e.getMessage());
      return GitIndex.NONE;
    }
  }
}
