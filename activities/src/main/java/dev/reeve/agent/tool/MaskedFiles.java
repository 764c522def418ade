package dev.reeve.agent.tool;

import java.util.ArrayList;
import java.util.List;

/** Tells the features outside this package which files a session's jails keep from its agent. */
public final class MaskedFiles {
  private MaskedFiles() {}

  /** The first so many of these paths in the workspace that are not masked. */
  public static List<String> without(
      Jails jails, ToolContext context, List<String> paths, int limit) throws InterruptedException {
    List<String> visible = new ArrayList<>();
    for (String path : paths) {
      if (visible.size() < limit
          && !jails.masks(context, jails.workspace(context.workplace()).resolve(path))) {
        visible.add(path);
      }
    }
    return visible;
  }
}
