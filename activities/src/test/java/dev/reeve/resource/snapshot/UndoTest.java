package dev.reeve.resource.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.blob.Digests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UndoTest {
  @AutoClose private final Workbench bench = new Workbench();

  UndoTest() throws IOException {
    bench.run(Workbench.REPOSITORY);
  }

  @Test
  void changedFilesLeaveOutGitAndWhatItIgnoresButDoesNotTrack() throws Exception {
    bench.run("touch mode kept.log; git add -f kept.log");

    assertThat(
            bench.turn(
                """
                mkdir build; touch build/a new.log .new 'é x'; rm b.txt; chmod +x mode
                echo x > kept.log; git add .new
                """))
        .containsExactly(
            "ADDED .new", "DELETED b.txt", "MODIFIED kept.log", "MODIFIED mode", "ADDED é x");
  }

  @Test
  void onlyIgnoredRebuildableDirectoriesWithNothingTrackedAreLeftOut() throws Exception {
    bench.run(
        """
        mkdir -p node_modules build target src/build; git branch build/x
        touch node_modules/a build/tracked build/other target/a src/build/a; git add -f build/tracked
        """);
    bench.turn("echo target >> .gitignore; find . -mindepth 2 -type f -delete");

    bench.undo(null, false);

    assertThat(
            bench.run(
                "find node_modules build target src/build -type f | sort; git branch -l 'build/*'"))
        .isEqualTo("build/other\nbuild/tracked\ntarget/a\n  build/x");
  }

  @Test
  void theUsersLaterWorkIsKeptAndGitStatusIsNoConflict() throws Exception {
    bench.turn("mkdir new; echo agent | tee new/a b.txt; git add .; git commit -qm agent");
    bench.run("echo mine | tee new/mine src/a.txt; touch -d yesterday .gitignore; git status");

    bench.undo(null, false);

    assertThat(bench.run("git log --format=%s; git status --porcelain -uall"))
        .isEqualTo("first\n M src/a.txt\n?? new/mine");
  }

  @Test
  void aConflictIsRefusedUnlessForcedAndAForcedUndoCanBeReverted() throws Exception {
    String original = bench.listing();
    bench.turn("echo agent > b.txt; rm -r src");
    bench.run("echo mine > b.txt; ln -s .. src");
    String edited = bench.listing();

    assertThatThrownBy(() -> bench.undo(null, false)).hasMessageContaining("since: b.txt, src.");
    assertThat(bench.listing()).isEqualTo(edited);

    assertThat(bench.undo(null, true).overwritten()).containsExactly("b.txt", "src");
    assertThat(bench.listing()).isEqualTo(original);
    assertThat(bench.root.resolve("a.txt")).doesNotExist();

    var _ = bench.session.revert(() -> {});
    assertThat(bench.listing()).isEqualTo(edited);
    assertThat(bench.session.revert(() -> {}).paths()).isZero();
  }

  @Test
  void whatTheUserChangesWhileATurnIsParkedIsNotTheTurns() throws Exception {
    bench.turn("echo one > first");
    bench.run("echo mine > b.txt");
    var _ = bench.session.begin(1);
    bench.run("echo two > second");
    var _ = bench.session.rest(1);

    bench.undo(null, false);

    assertThat(bench.run("git status --porcelain")).isEqualTo("M b.txt");
  }

  @Test
  void aRepeatedUndoGoesNoFurtherBackButANamedTurnDoes() throws Exception {
    bench.turn("echo one > b.txt");
    bench.turn("echo two > b.txt");
    bench.turn("touch src/a.txt; git status");

    assertThat(bench.undo(null, false).turn()).isEqualTo(2);
    assertThat(bench.undo(null, false).paths()).isZero();
    assertThat(bench.run("cat b.txt")).isEqualTo("one");

    bench.undo(1, false);
    assertThat(bench.run("cat b.txt")).isEqualTo("b");
    assertThat(bench.session.news()).hasSize(2);
  }

  @Test
  void anUndoThatBrokeOffIsFinishedByTheNextAndRevertedWhole() throws Exception {
    String original = bench.listing();
    bench.turn("echo agent > b.txt; rm -r src; touch src");
    String wrecked = bench.listing();
    Path object = bench.snapshots.store.path(Digests.of(bench.run("seq 20") + "\n"));
    byte[] content = Files.readAllBytes(object);
    Files.writeString(object, "damaged");

    assertThatThrownBy(() -> bench.undo(null, false)).hasMessageContaining("is damaged");
    assertThat(bench.run("cat b.txt")).isEqualTo("b");
    Files.write(object, content);
    bench.undo(null, false);

    assertThat(bench.listing()).isEqualTo(original);
    var _ = bench.session.revert(() -> {});
    assertThat(bench.listing()).isEqualTo(wrecked);
  }

  @Test
  void noLinkIsFollowedAndNoPipeOpened() throws Exception {
    bench.run("mkdir ../outside; echo private > ../outside/a.txt");

    assertThat(bench.turn("rm -r src .gitignore; ln -s ../outside src; mkfifo pipe .gitignore"))
        .containsExactly("DELETED .gitignore", "ADDED src", "DELETED src/a.txt");
    bench.undo(null, false);

    assertThat(bench.snapshots.store.path(Digests.of("private\n"))).doesNotExist();
    assertThat(bench.run("cat ../outside/a.txt; git status --porcelain; ls"))
        .isEqualTo("private\nb.txt\nsrc");
  }

  @Test
  void aDirectoryThatIsSwappedForALinkMidwayStillLeadsToItself() throws Exception {
    bench.run("mkdir ../outside; touch ../outside/private");
    try (Handle root = Handle.at(bench.workspace);
        Handle held = root.child("src")) {
      bench.run("mv src moved; ln -s ../outside src");

      assertThat(held.list()).extracting(Handle.Child::name).containsExactly("a.txt");
      assertThatThrownBy(() -> root.descend("src/private")).hasMessageContaining("Not a directory");
    }
  }

  @Test
  void aWorkspacePastTheLimitIsRefusedBeforeAnythingIsCopied() {
    bench.run("truncate -s 21G huge");

    assertThatThrownBy(() -> bench.session.begin(1))
        .hasMessageContaining("20 GiB (reached at huge)");
    assertThat(bench.store.resolve("objects")).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "git gc -q"})
  void branchesThatReevePublishedMeanwhileStayAndTheAgentsChangesToThemGo(String tidy)
      throws Exception {
    String publish =
        "publish() { git update-ref --create-reflog -m reeve refs/heads/reeve/$1 $2; }\n";
    bench.run(publish + "for name in moved deleted wrecked; do publish $name HEAD; done");
    bench.turn(
        publish
            + """
            theirs=$(git commit-tree -p HEAD -m theirs HEAD^{tree}); publish added $theirs; publish moved $theirs
            git commit -q --allow-empty -m agent; git branch -D reeve/deleted; git branch -f reeve/wrecked
            git branch reeve/agents
            """
            + tidy);
    String branches = "git branch --format='%(refname:short) %(subject)'";
    String left = bench.run(branches);

    assertThat(bench.undo(null, false).gitChanged()).isTrue();

    assertThat(bench.run(branches).lines())
        .containsExactly(
            "main first",
            "reeve/added theirs",
            "reeve/deleted first",
            "reeve/moved theirs",
            "reeve/wrecked first");
    var _ = bench.session.revert(() -> {});
    assertThat(bench.run(branches)).isEqualTo(left);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aTurnWhoseProcessDiedIsUndoneOnlyByForce(boolean resumed) throws Exception {
    String original = bench.listing();
    var _ = bench.session.begin(1);
    bench.run("echo agent > b.txt; echo user > mine; git add mine");
    SessionSnapshots next = bench.restarted();
    if (resumed) {
      next.recover();
      var _ = next.begin(1);
      bench.run("touch later");
    }
    var _ = next.rest(1);

    assertThatThrownBy(() -> bench.undo(null, false))
        .hasMessageContaining("yours in: .git, b.txt, mine.");
    assertThat(bench.workspace.resolve("mine")).exists();

    bench.undo(null, true);
    assertThat(bench.listing().lines().filter(line -> !line.contains(".git/objects/")))
        .containsExactlyElementsOf(
            original.lines().filter(line -> !line.contains(".git/objects/")).toList());
  }

  @Test
  void aSecretThatMayBeTheUsersIsNeitherShownNorDeletedNorTheSessionsOwn() throws Exception {
    bench.run("echo old > .env.old");
    SessionSnapshots session =
        bench.snapshots.of(
            "b",
            bench.workspace,
            paths -> paths.stream().filter(path -> path.startsWith(".env")).toList());
    var _ = session.begin(1);
    session.writes(".env.own");
    bench.run("echo K=1 | tee .env.local .env.own .env.old");

    assertThat(session.patch(null, Patch::stats))
        .extracting(Patch.Stat::path)
        .containsExactly(".env.own");
    var _ = session.rest(1);
    assertThat(session.patch(null, Patch::stats))
        .extracting(Patch.Stat::path)
        .containsExactly(".env.own");
    assertThat(session.ownFiles()).containsOnlyKeys(".env.own");

    var _ = session.undo(null, false, () -> {});
    assertThat(bench.run("grep . .env*")).isEqualTo(".env.local:K=1\n.env.old:old");
  }
}
