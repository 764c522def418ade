package dev.reeve.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

@Timeout(60)
@Conformance(slow = true)
class GitGuardTest {
  private static final String COMMIT =
      "echo $RANDOM >> file; git status --short; git add file; git commit -qm change";

  @Parameter Kind kind;
  private Machine machine;

  @BeforeEach
  void setUp(@TempDir Path root) throws Exception {
    machine = new Machine(root, kind);
    machine.prepare(
        """
        git config --global user.name User; git config --global user.email user@example.com
        git config --global protocol.file.allow always
        git init -q; git commit -q --allow-empty -m first\
        """);
  }

  @Test
  void commitsWorkWhileHooksAndConfigurationCannotChange() throws Exception {
    machine.prepare("rm -r .git/hooks");

    assertThat(machine.succeeds(COMMIT + "; git log -1 --format=%an")).endsWith("Reeve agent\n");
    machine.deniesOnlyInside(
        "mkdir -p .git/hooks && touch .git/hooks/pre-commit",
        "git config core.pager cat",
        "mv .git/hooks .git/old",
        "mv .git/config .git/older",
        "mv .git aside");
  }

  @Test
  void aRedirectOfTheRepositoryDoesNotOutlastTheJail() throws Exception {
    machine.succeeds("cp -r .git other; echo ../other > .git/commondir");

    assertThat(machine.outside("git rev-parse --git-common-dir").output()).isEqualTo(".git\n");
  }

  @Test
  void whatTheConfigurationPointsToIsProtected() throws Exception {
    machine.prepare(
        """
        git config core.hooksPath .husky/_; git config include.path ../team.gitconfig
        git config extensions.worktreeConfig true\
        """);

    machine.succeeds(COMMIT);
    machine.deniesOnlyInside(
        "touch .husky/_/pre-commit",
        "mv .husky aside",
        "echo >> team.gitconfig",
        "echo >> .git/config.worktree");
  }

  @Test
  void linkedHooksCannotBeRedirectedOrEdited() throws Exception {
    machine.prepare("rm -r .git/hooks; mkdir hooks; ln -s ../hooks .git/hooks");

    machine.succeeds("git status");
    machine.deniesOnlyInside("touch hooks/pre-commit", "rm .git/hooks");
  }

  @Test
  void aLinkedWorktreeCommitsAndSeesNothingOfTheMainCheckout() throws Exception {
    machine.prepare("echo s > private; git worktree add -q ../linked");
    machine.deniesOnlyInside("touch .git/worktrees/linked/commondir");
    machine.workspace = machine.userHome.resolve("linked");

    assertThat(machine.succeeds(COMMIT)).isEqualTo("?? file\n");
    machine.deniesOnlyInside(
        "cat ../project/private",
        "touch .git",
        "touch ../project/.git/hooks/pre-commit",
        "touch ../project/.git/worktrees/linked/commondir",
        "git config core.pager cat");
  }

  @Test
  void aSubmodulesHooksAndConfigurationAreProtected() throws Exception {
    machine.prepare("git clone -q . ../library; git submodule -q add ../library library");

    machine.succeeds(COMMIT);
    machine.deniesOnlyInside(
        "git -C library config core.pager cat", "touch .git/modules/library/hooks/pre-commit");

    machine.workspace = machine.workspace.resolve("library");
    machine.succeeds(COMMIT);
    machine.deniesOnlyInside("git config core.pager cat");
  }

  @Test
  void aPlantedPointerOpensNoOtherRepository() throws Exception {
    machine.prepare("git worktree add -q ../linked; mkdir ../plain");
    machine.workspace = machine.userHome.resolve("plain");

    for (String directory : List.of(".git", ".git/worktrees/linked")) {
      machine.prepare("echo gitdir: ../project/" + directory + " > .git");
      machine.deniesOnlyInside("cat ../project/.git/HEAD");
    }
  }
}
