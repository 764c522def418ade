package dev.reeve.agent.workspace;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A worktree session's branch in its project's repository. Names come without {@code refs/heads/}.
 *
 * @param baseCommit the project's HEAD when the session began
 * @param baseBranch null if that HEAD was detached
 * @param commit where Reeve last put the branch
 */
public record Branch(String name, String baseCommit, @Nullable String baseBranch, String commit) {
  Branch at(String tip) {
    return new Branch(name, baseCommit, baseBranch, tip);
  }

  /** A valid name that is neither an existing branch nor a directory of them. */
  public static String unusedName(String session, Set<String> existing) {
    String stem =
        (existing.contains("reeve") ? "reeve-" : "reeve/")
            + session.replaceAll("\\.(?=\\.|lock$|$)", "-");
    for (int attempt = 1; ; attempt++) {
      String name = attempt == 1 ? stem : stem + "-" + attempt;
      if (existing.stream().noneMatch(other -> (other + "/").startsWith(name + "/"))) {
        return name;
      }
    }
  }
}
