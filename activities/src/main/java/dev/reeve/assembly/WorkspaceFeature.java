package dev.reeve.assembly;

import dev.reeve.agent.tool.ChangedFiles;
import dev.reeve.agent.tool.WorkspaceListing;

/** Snapshots, masks and worktrees. */
public final class WorkspaceFeature implements Feature {
  private final ChangedFiles changedFiles;

  WorkspaceFeature(Foundation foundation) {
    changedFiles =
        new ChangedFiles(
            new WorkspaceListing(foundation.resources().jails()), foundation.records().blobs());
  }

  ChangedFiles changedFiles() {
    return changedFiles;
  }

  /** Throws if a session could not work so. */
  void check(dev.reeve.record.session.Workstyle style) {}
}
