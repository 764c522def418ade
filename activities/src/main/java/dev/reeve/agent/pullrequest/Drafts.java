package dev.reeve.agent.pullrequest;

import dev.reeve.agent.tool.ToolContext;
import dev.reeve.agent.workspace.Branch;
import dev.reeve.agent.workspace.Worktrees;
import dev.reeve.base.blob.Digests;
import dev.reeve.base.failure.Failure;
import dev.reeve.record.action.Action;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import dev.reeve.resource.forge.Changes;
import dev.reeve.resource.forge.Mirror;
import dev.reeve.resource.forge.Remote;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Workplace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Works out what a pull request of a session's HEAD would publish. */
public final class Drafts {
  private static final int PATHS_SHOWN = 20;

  /** What the agent asked for. */
  record Request(String title, String body, @Nullable String base, boolean leaveUncommitted) {}

  /**
   * A pull request that is ready to be shown and pushed.
   *
   * @param pin the base as it was when the request was first made. Using it until the request is
   *     carried out keeps the card the same, however the base moves meanwhile.
   */
  record Draft(Action.PullRequest action, Remote remote, Mirror.Ref pin, List<String> leftOut) {}

  private final Checkouts checkouts;
  private final ProjectRemotes remotes;
  private final Worktrees worktrees;
  private final Sessions sessions;
  private final UnaryOperator<String> redaction;

  public Drafts(
      Checkouts checkouts,
      ProjectRemotes remotes,
      Worktrees worktrees,
      Sessions sessions,
      UnaryOperator<String> redaction) {
    this.redaction = redaction;
    this.checkouts = checkouts;
    this.remotes = remotes;
    this.worktrees = worktrees;
    this.sessions = sessions;
  }

  Draft of(Request request, ToolContext context) throws InterruptedException {
    Workplace workplace = context.workplace();
    Project project = workplace.project();
    if (project == null) {
      throw Failure.invalid("no_repository", "the session has no project.");
    }
    remotes.requireUsersOwn(project);
    SessionId session = SessionId.ofOwner(workplace.owner()).orElseThrow();
    Checkouts.State head = checkouts.state(context);
    List<String> uncommitted = checkouts.unmasked(context, head.uncommitted(), PATHS_SHOWN + 1);
    Remote remote = remotes.of(project, head.commit());
    Mirror mirror = remote.mirror();
    String branch =
        worktrees
            .branch(workplace)
            .map(Branch::name)
            .orElse(Branch.unusedName(session.value(), Set.of()));

    String folder =
        "asked/"
            + Digests.of(
                String.join("\n", branch, head.commit(), remote.address(), request.toString()));
    Mirror.Ref pin = mirror.find(folder).orElse(null);
    if (pin == null) {
      requireCommitted(request, uncommitted, workplace);
      pin = fetchBase(remote, bases(request, head, workplace, remote), request, branch, folder);
      if (mirror.isAncestor(head.commit(), pin.commit())) {
        throw nothingToPropose(remote, pin.name().substring(folder.length() + 1));
      }
      mirror.receive(checkouts.pack(workplace, head.commit(), mirror.ancestors(pin.commit())));
      mirror.keep(pin.name(), pin.commit());
    }
    var action =
        new Action.PullRequest(
            OpenPullRequestTool.NAME,
            remote.address(),
            pin.name().substring(folder.length() + 1),
            branch,
            head.commit(),
            request.title(),
            request.body(),
            Changes.between(
                mirror, pin.commit(), head.commit(), sessions.get(session).createdAt()));
    requireNoSecret(action.subject());
    return new Draft(action, remote, pin, uncommitted);
  }

  /** Hiding it on the card would hide what is pushed. */
  private void requireNoSecret(String published) {
    if (!redaction.apply(published).equals(published)) {
      throw Failure.invalid(
          "secret_in_commits",
          "the commits or the description hold the value of a stored secret, which you see as its placeholder. Take it out of every commit, not only the last.");
    }
  }

  static String listed(List<String> paths) {
    return paths.size() <= PATHS_SHOWN
        ? String.join(", ", paths)
        : listed(paths.subList(0, PATHS_SHOWN)) + " and more";
  }

  /** In order of preference. The remote's default branch comes after them. */
  private List<String> bases(
      Request request, Checkouts.State head, Workplace workplace, Remote remote)
      throws InterruptedException {
    if (request.base() != null) {
      if (!remote.mirror().isBranchName(request.base())) {
        throw Failure.invalid("bad_argument", "base is not the name of a branch.");
      }
      return List.of(request.base());
    }
    List<String> names = new ArrayList<>();
    worktrees.branch(workplace).map(Branch::baseBranch).ifPresent(names::add);
    if (remote.isTheRepositoryItself()) {
      names.addAll(List.of("main", "master"));
    } else if (!workplace.isWorktree()) {
      names.add(head.branch());
    }
    return Collections.unmodifiableList(names);
  }

  private static Mirror.Ref fetchBase(
      Remote remote, List<String> names, Request request, String branch, String folder)
      throws InterruptedException {
    Remote.Branches branches = remote.branches(names);
    List<String> choices = new ArrayList<>(names);
    if (request.base() == null) {
      Optional.ofNullable(branches.main()).ifPresent(choices::add);
    }
    for (String name : choices) {
      String tip = branches.tips().get(name);
      if (tip != null && !name.equals(branch)) {
        return new Mirror.Ref(folder + "/" + name, remote.fetch(name, tip));
      }
    }
    throw Failure.invalid(
        "no_base",
        "%s has no %s to merge into. Name one of its branches as base."
            .formatted(
                remote.address(),
                request.base() == null ? "default branch" : "branch " + request.base()));
  }

  private static void requireCommitted(Request request, List<String> paths, Workplace workplace) {
    if (!paths.isEmpty() && !request.leaveUncommitted()) {
      throw Failure.invalid(
          "uncommitted_changes",
          "only commits are pushed, and these files are not committed: %s. Commit those that belong in the pull request. %s, call again with leave_uncommitted."
              .formatted(
                  listed(paths),
                  workplace.isWorktree()
                      ? "If the rest must stay out"
                      : "Leave the user's own as they are, and if any remain"));
    }
  }

  private static Failure nothingToPropose(Remote remote, String base) {
    return Failure.invalid(
        "no_commits",
        remote.isTheRepositoryItself()
            ? "the repository has no remote, and HEAD has no commit that its branch %s lacks. Work to be proposed must be committed on another branch."
                .formatted(base)
            : "HEAD has no commit that %s at %s lacks. Commit your work first."
                .formatted(base, remote.address()));
  }
}
