package dev.reeve.agent.pullrequest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.tool.Jails;
import dev.reeve.agent.tool.MaskedFiles;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.agent.workspace.JailedGit;
import dev.reeve.agent.workspace.Worktrees;
import dev.reeve.base.failure.Failure;
import dev.reeve.resource.project.Workplace;
import dev.reeve.sandbox.Transcript;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** Reads the repository that an agent works in. Only a jailed git ever opens it. */
public final class Checkouts {
  private static final int OUTPUT_LIMIT = 64 * 1024 * 1024;
  private static final String STATE =
      """
      head=$(git rev-parse --quiet --verify 'HEAD^{commit}') ||
        { echo "it has no commit yet. Commit your work first." >&2; exit 1; }
      printf '%s\\0' "$head" "$(git log -1 --no-show-signature --format=%ct "$head" --)" \
        "$(git branch --show-current)"
      git status --porcelain -z --no-renames --untracked-files=all --ignore-submodules=dirty
      """;
  private static final String PACK =
      """
      git rev-list --objects --ignore-missing --stdin | git pack-objects --quiet --stdout
      """;

  /**
   * What is checked out.
   *
   * @param branch empty if HEAD is detached
   * @param uncommitted the paths that differ from HEAD, less those that are ignored
   */
  record State(String commit, Instant committed, String branch, List<String> uncommitted) {}

  private final Jails jails;
  private final Worktrees worktrees;
  private final JailedGit git;

  public Checkouts(Jails jails, Worktrees worktrees, JailedGit git) {
    this.jails = jails;
    this.worktrees = worktrees;
    this.git = git;
  }

  State state(ToolContext context) throws InterruptedException {
    List<String> fields =
        List.of(new String(run(context.workplace(), STATE, List.of()), UTF_8).split("\0", -1));
    if (fields.size() < 4
        || !fields.get(0).matches("[0-9a-f]{40}|[0-9a-f]{64}")
        || !fields.get(1).matches("\\d{1,15}")) {
      throw Failure.invalid("bad_commits", "the commit at HEAD is malformed.");
    }
    return new State(
        fields.get(0),
        Instant.ofEpochSecond(Long.parseLong(fields.get(1))),
        fields.get(2),
        fields.subList(3, fields.size() - 1).stream()
            .map(entry -> entry.substring("?? ".length()))
            .distinct()
            .toList());
  }

  List<String> unmasked(ToolContext context, List<String> paths, int limit)
      throws InterruptedException {
    return MaskedFiles.without(jails, context, paths, limit);
  }

  /** The objects of a commit's history, less those of the commits that the receiver has. */
  byte[] pack(Workplace workplace, String commit, List<String> known) throws InterruptedException {
    List<String> revisions = new ArrayList<>(List.of(commit));
    known.forEach(it -> revisions.add("^" + it));
    return run(workplace, PACK, revisions);
  }

  private byte[] run(Workplace workplace, String script, List<String> lines)
      throws InterruptedException {
    Transcript ran =
        git.transcript(
            workplace, worktrees.mounts(workplace), script, lines, new byte[0], OUTPUT_LIMIT);
    if (ran.exit().code() != 0) {
      throw Failure.invalid(
          "git_failed", "the repository cannot be read: " + ran.stderr().text().strip());
    }
    if (!ran.stdout().complete()) {
      throw Failure.tooLarge(
          "diff_too_large",
          "the change is larger than the limit of 64 MiB. Take generated files out of the commits.");
    }
    return ran.stdout().bytes();
  }
}
