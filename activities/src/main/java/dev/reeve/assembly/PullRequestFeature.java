package dev.reeve.assembly;

import dev.reeve.agent.pullrequest.Checkouts;
import dev.reeve.agent.pullrequest.Drafts;
import dev.reeve.agent.pullrequest.OpenPullRequestTool;
import dev.reeve.agent.pullrequest.ProjectRemotes;
import dev.reeve.agent.pullrequest.Publisher;
import dev.reeve.agent.pullrequest.PullRequestHook;
import dev.reeve.agent.pullrequest.TurnWork;
import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.tool.ToolCalls;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.agent.workspace.Worktrees;
import dev.reeve.resource.forge.Forges;
import java.util.List;

/** Pull requests, opened on the host. */
final class PullRequestFeature implements Feature {
  private final Tool tool;
  private final TurnHook hook;

  PullRequestFeature(
      Foundation foundation, ToolCalls toolCalls, ToolsFeature builtIn, SecretsFeature secrets) {
    Resources resources = foundation.resources();
    Site site = resources.site();
    Forges forges = resources.forges();
    Worktrees worktrees = WorkspaceFeature.worktrees(foundation);
    var remotes = new ProjectRemotes(forges, site.home().resolve("mirrors"));
    var checkouts = new Checkouts(resources.jails(), worktrees, WorkspaceFeature.git(foundation));
    tool =
        new OpenPullRequestTool(
            new Drafts(
                checkouts, remotes, worktrees, foundation.records().sessions(), secrets::redact),
            new Publisher(forges, worktrees));
    var work = new TurnWork(foundation.records().journal(), checkouts);
    hook = new PullRequestHook(tool, builtIn.named("shell"), toolCalls, remotes, work);
  }

  @Override
  public List<Tool> tools() {
    return List.of(tool);
  }

  @Override
  public List<TurnHook> hooks() {
    return List.of(hook);
  }
}
