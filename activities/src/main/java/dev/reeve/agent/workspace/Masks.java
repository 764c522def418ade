package dev.reeve.agent.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.reeve.agent.tool.Furnisher;
import dev.reeve.agent.tool.Furnishings;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.brain.PathPattern;
import dev.reeve.resource.project.Workplace;
import dev.reeve.resource.snapshot.RawPaths;
import dev.reeve.resource.snapshot.SessionSnapshots;
import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Keeps the secrets in a workspace from the agent, unless its role unmasks them. */
public final class Masks implements Furnisher {
  /** With no stand-in the file is hidden. */
  private record Mask(Path file, SecretFile kind, @Nullable Path standIn, boolean tracked) {}

  private final WorkspaceSnapshots snapshots;
  private final JailedGit git;
  private final Worktrees worktrees;
  private final Cache<ToolContext, List<Mask>> known = Caffeine.newBuilder().weakKeys().build();

  public Masks(WorkspaceSnapshots snapshots, JailedGit git, Worktrees worktrees) {
    this.snapshots = snapshots;
    this.git = git;
    this.worktrees = worktrees;
  }

  @Override
  public void furnish(ToolContext context, Furnishings jail) throws InterruptedException {
    List<Mask> masks = known.getIfPresent(context);
    if (masks == null) {
      masks = find(context);
      known.put(context, masks);
    }
    Path workspace = WorkspaceSnapshots.directory(context.workplace());
    var gitSettings = new StringBuilder();
    for (Mask mask : masks) {
      if (mask.standIn() == null) {
        jail.hide(mask.file());
      } else if (mask.kind() == SecretFile.GIT_CONFIG) {
        // The jail mounts git's configuration itself, so the rest of it goes another way.
        jail.hide(mask.file());
        jail.mount(Mount.readOnly(mask.standIn()));
        gitSettings.append(
            "[includeIf %s]\npath = %s\n"
                .formatted(
                    quoted(
                        "gitdir:"
                            + String.valueOf(mask.file().getParent())
                                .replaceAll("[*?\\[\\\\]", "\\\\$0")),
                    quoted(mask.standIn().toString())));
      } else if (Files.isRegularFile(mask.file(), NOFOLLOW_LINKS)) {
        replace(mask.file(), mask.standIn(), workspace, jail);
      }
    }
    String ignored =
        masks.stream()
            .filter(mask -> !mask.tracked() && mask.kind() != SecretFile.GIT_CONFIG)
            .map(mask -> ignoreRule(mask.file(), workspace))
            .collect(Collectors.joining());
    if (!ignored.isEmpty()) {
      // A committed stand-in would make git track the real file.
      Path rules = standIn(context.workplace(), RawPaths.of(ignored));
      jail.mount(Mount.readOnly(rules));
      gitSettings.append("[core]\nexcludesFile = %s\n".formatted(quoted(rules.toString())));
    }
    if (!gitSettings.isEmpty()) {
      Path file =
          standIn(
              context.workplace(), RawPaths.of("[include]\npath = /etc/gitconfig\n" + gitSettings));
      jail.mount(Mount.readOnly(file));
      jail.variable("GIT_CONFIG_SYSTEM", file.toString());
    }
  }

  /** A rule counts from the root of the file's own repository, and cannot hold a line break. */
  private static String ignoreRule(Path file, Path workspace) {
    Path root = requireNonNull(file.getParent());
    while (!root.equals(workspace) && !Files.exists(root.resolve(".git"), NOFOLLOW_LINKS)) {
      root = requireNonNull(root.getParent());
    }
    String literal = root.relativize(file).toString().replaceAll("[*?\\[\\\\ ]", "\\\\$0");
    return "/" + literal.replaceAll("[\r\n]", "?") + "\n";
  }

  /** A parent that is a mount point cannot be renamed to take the file from under its mask. */
  private static void replace(Path file, Path standIn, Path workspace, Furnishings jail) {
    for (Path parent = requireNonNull(file.getParent());
        !parent.equals(workspace);
        parent = requireNonNull(parent.getParent())) {
      if (!Files.isDirectory(parent, NOFOLLOW_LINKS)) {
        throw Failure.conflict(
            "masks_failed", parent + " has become a link. Send the message again.");
      }
      jail.mount(Mount.writable(parent));
    }
    jail.mount(new Mount(standIn, file, false));
  }

  private List<Mask> find(ToolContext context) throws InterruptedException {
    Workplace workplace = context.workplace();
    Path workspace = WorkspaceSnapshots.directory(workplace);
    SessionSnapshots session = snapshots.of(workplace);
    List<SecretSearch.Found> secrets = new ArrayList<>(SecretSearch.in(workspace));
    secrets.removeIf(secret -> isGranted(context, workspace, secret.path()));
    if (!secrets.isEmpty()) {
      Map<String, String> own = session.ownFiles();
      secrets.removeIf(secret ->
          secret.text() != null
              && Digests.of(secret.text().getBytes(ISO_8859_1)).equals(own.get(secret.path())));
    }
    Map<String, String> staged =
        StagedSecrets.read(git, workplace.workspace(), worktrees.mounts(workplace), secrets);
    List<Mask> masks = new ArrayList<>();
    List<String> paths = new ArrayList<>();
    for (SecretSearch.Found secret : secrets) {
      // What git has, the agent can read anyway. Local changes to it may be the secret.
      String shown = staged.getOrDefault(secret.path(), secret.redacted());
      if (!shown.equals(secret.text())) {
        paths.add(secret.path());
        masks.add(
            new Mask(
                resolve(workspace, secret.path()),
                secret.kind(),
                shown.isEmpty() ? null : standIn(workplace, shown),
                staged.containsKey(secret.path())));
      }
    }
    session.masked(paths);
    return masks;
  }

  private static boolean isGranted(ToolContext context, Path workspace, String path) {
    List<String> base = PathPattern.resolve(List.of(), workspace.toString());
    List<String> names = PathPattern.resolve(base, RawPaths.text(path));
    return context.role().unmask().stream()
        .anyMatch(pattern -> PathPattern.parse(pattern).matches(base, names, false));
  }

  private static Path resolve(Path workspace, String path) {
    String text = RawPaths.text(path);
    if (!RawPaths.of(text).equals(path)) {
      throw Failure.conflict(
          "masks_failed",
          text + " looks secret, and cannot be masked because its path is not UTF-8. Rename it.");
    }
    return workspace.resolve(text);
  }

  private static Path standIn(Workplace workplace, String text) {
    try {
      Path directory =
          Files.createDirectories(workplace.home().resolveSibling("masks")).toRealPath();
      Path file = directory.resolve(Digests.of(text));
      return Files.exists(file) && Files.size(file) == text.length()
          ? file
          : Files.writeString(file, text, ISO_8859_1);
    } catch (IOException e) {
      throw Failure.unavailable("masks_failed", "A masked file's stand-in cannot be written: " + e);
    }
  }

  private static String quoted(String value) {
    return '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
