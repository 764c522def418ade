package dev.reeve.assembly;

import static java.util.Objects.requireNonNull;

import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.agent.workspace.WorkspaceCopies;
import dev.reeve.control.child.ChildrenHook;
import dev.reeve.control.child.ObserveTool;
import dev.reeve.control.child.Reports;
import dev.reeve.control.child.SpawnTool;
import dev.reeve.control.conversation.AskOwnerTool;
import dev.reeve.control.conversation.Deletions;
import dev.reeve.control.conversation.Exports;
import dev.reeve.control.conversation.Forks;
import dev.reeve.control.conversation.SessionFolders;
import dev.reeve.control.conversation.SessionWork;
import dev.reeve.control.conversation.SignOffTool;
import dev.reeve.control.conversation.Stops;
import dev.reeve.control.conversation.Submissions;
import dev.reeve.control.conversation.WorkflowRuns;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.outbox.Outbox;
import dev.reeve.record.session.Branchings;
import dev.reeve.record.session.Children;
import dev.reeve.record.session.Erasure;
import dev.reeve.record.session.RoleCheck;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Submission;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Questions, children, forks, exports and deletion. */
public final class ControlFeature implements Feature {
  private final Foundation foundation;
  private final WorkspaceFeature workspaces;
  private final BrainFeature brain;
  private final Children children;
  private final Reports reports;
  private final SessionFolders folders;
  private @Nullable Submissions submissions;
  private @Nullable Stops stops;
  private @Nullable Forks forks;
  private @Nullable Deletions deletions;

  ControlFeature(Foundation foundation, WorkspaceFeature workspaces, BrainFeature brain) {
    this.brain = brain;
    this.foundation = foundation;
    this.workspaces = workspaces;
    children = new Children(foundation.connections().database());
    reports = new Reports(foundation.records().journal(), foundation.records().sessions());
    folders = new SessionFolders(foundation.resources().site().sessions());
  }

  /** These are built on the driver, which needs this feature's tools first. */
  void connect(Submissions submissions, Stops stops, RoleCheck checkRole) {
    this.submissions = submissions;
    this.stops = stops;
    Connections connections = foundation.connections();
    var copies =
        new WorkspaceCopies(
            foundation.workplaces(),
            workspaces.snapshots(),
            WorkspaceFeature.worktrees(foundation));
    forks =
        new Forks(
            foundation.records().sessions(),
            new Branchings(connections.database()),
            copies,
            folders,
            checkRole);
    deletions =
        new Deletions(
            new Erasure(connections.database(), connections.bus()),
            children,
            stops,
            foundation.resources().jails(),
            folders,
            workspaces.snapshots().all(),
            new WorkflowRuns(connections.temporal()),
            foundation.cluster().placements());
    route(Children.STOP, this::stopTask);
    route(Erasure.FINISH, deletions::resume);
  }

  @Override
  public List<Tool> tools() {
    return List.of(
        new AskOwnerTool(),
        new SignOffTool(),
        new SpawnTool(brain.brains(), brain.outputs(), workspaces.changes(), this::submit),
        new ObserveTool(children, reports, this::stopTask));
  }

  @Override
  public List<TurnHook> hooks() {
    return List.of(new ChildrenHook(children, reports, this::wake));
  }

  void submit(Submission task) {
    var _ = requireNonNull(submissions).submit(task);
  }

  SessionFolders folders() {
    return folders;
  }

  Forks forks() {
    return requireNonNull(forks);
  }

  public Exports exports() {
    return new Exports(foundation.records().journal());
  }

  public Deletions deletions() {
    return requireNonNull(deletions);
  }

  private void wake(SessionId id) {
    foundation
        .records()
        .outbox()
        .send(
            Outbox.add(
                foundation.connections().database().sql(), Decisions.WAKE, List.of(id.owner())));
  }

  private void stopTask(SessionId child) throws InterruptedException {
    if (foundation.records().sessions().find(child).isPresent()) {
      requireNonNull(stops).stop(child, Children.TASK_TURN);
    }
  }

  private void route(String kind, SessionWork work) {
    foundation
        .records()
        .outbox()
        .route(
            kind,
            owner -> {
              try {
                work.on(SessionId.ofOwner(owner).orElseThrow());
              } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
              }
            });
  }
}
