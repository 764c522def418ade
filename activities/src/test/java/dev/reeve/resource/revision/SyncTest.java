package dev.reeve.resource.revision;

import static dev.reeve.record.Stores.BUS;
import static dev.reeve.record.Stores.DATABASE;
import static dev.reeve.record.Stores.RECORDS;
import static dev.reeve.resource.revision.Shell.BIN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.db.Paging;
import dev.reeve.base.git.Head;
import dev.reeve.base.http.Http;
import dev.reeve.resource.brain.Surface;
import dev.reeve.resource.forge.Forges;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncTest {

  private static final int ROUNDS = Integer.getInteger("reeve.rounds", 2);

  @TempDir Path root;
  @AutoClose private final Http http = new Http(Map.of());
  private final Writes writes = new Writes(DATABASE);

  private Sync sync;

  @BeforeEach
  void shareARemoteWithAPerson() throws Exception {
    run(
        """
        git init -q --bare -b main remote.git; git init -q -b main brain; cd brain
        mkdir roles memory; echo role > roles/a.md; echo other > roles/b.md; seq 9 > memory/list.md
        echo 'private/' > .gitignore; git add .; git commit -qm Start
        git remote add origin ../remote.git; git push -q origin main; git clone -q ../remote.git ../person
        """);
    sync = syncOf("brain");
  }

  @Test
  void onlyPlainFilesOfTheSurfaceArePushedAndNothingOfTheOperators() throws Exception {
    run(
        """
        echo secret > secret; cd brain; echo own > own.md; git add own.md; git commit -qm Own
        echo staged > roles/a.md; git add roles/a.md; echo edited > roles/b.md; echo new > new.md
        git config filter.x.clean 'touch ../ran'; cd memory; echo note > 'né e.md'; rm list.md
        ln -s ../../secret link; mkfifo pipe; truncate -s 9G huge; echo '* filter=x' > .gitattributes
        git init -q nested; echo inner > nested/a.md; mkdir private; echo hush > private/a
        echo odd > $'\\xff'
        """);

    Sync.Status status = sync.now();

    assertThat(status.problem()).isNull();
    assertThat(status.leftOut().stream().map(LeftOut::path))
        .containsExactly(
            "memory/.gitattributes",
            "memory/huge",
            "memory/link",
            "memory/nested/.git",
            "memory/pipe",
            "memory/private/a",
            "memory/\uFFFD");
    assertThat(run("git -C remote.git -c core.quotePath=false ls-tree -r --name-only main").lines())
        .containsExactly(
            ".gitignore", "memory/nested/a.md", "memory/né e.md", "roles/a.md", "roles/b.md");
    assertThat(root.resolve("ran")).doesNotExist();
    assertThat(run("cd brain; git status --short -- roles new.md own.md"))
        .isEqualTo("M  roles/a.md\n M roles/b.md\n?? new.md");
    assertThat(
            writes.list(Paging.of(null, 3)).items().stream().map(it -> it.kind() + " " + it.path()))
        .containsExactly(
            "ADDED memory/né e.md", "ADDED memory/nested/a.md", "DELETED memory/list.md");
    assertThat(sync.now().revision()).isEqualTo(status.revision());
    run("rm brain/memory/$'\\xff'");
  }

  @Test
  void aRejectedPushAndEveryKindOfConflictKeepBothSides() throws Exception {
    run(
        """
        cd brain/memory; sed -i s/1/agent/ list.md; echo agent > same.md; echo agent > shape
        cd ../../person; sed -i s/9/person/ memory/list.md; echo person > memory/same.md
        mkdir memory/shape; echo person > memory/shape/a; git add .; git commit -qm Theirs; git push -q
        printf '#!/bin/sh\\necho closed; exit 1' > ../remote.git/hooks/pre-receive; chmod +x ../remote.git/hooks/*
        """);
    assertThat(sync.now().problem()).contains("closed");
    run("rm remote.git/hooks/pre-receive");

    assertThat(sync.now().problem()).isNull();

    assertThat(
            run(
                "cd person; git pull -q; diff -r memory ../brain/memory; cd memory; LC_ALL=C grep -r '[a-z]' . | sort"))
        .matches(
            """
            ./list.md:agent
            ./list.md:person
            ./same.conflict-\\w{8}.md:agent
            ./same.md:person
            ./shape.conflict-\\w{8}:agent
            ./shape/a:person\
            """);
    assertThat(run("git -C brain status --short")).isEmpty();
  }

  @Test
  void aPullWaitsForTheOperatorsEditAndFollowsNoLink() throws Exception {
    run(
        """
        mkdir outside; ln -s ../../outside brain/memory/in; echo mine > brain/roles/a.md; cd person
        echo theirs > roles/a.md; mkdir memory/in; echo person > memory/in/a.md; git rm -q roles/b.md
        git add .; git commit -qm Theirs; git push -q
        """);
    assertThat(sync.now().problem()).contains("roles/a.md", "Commit or undo");
    assertThat(run("cat brain/roles/*; git -C brain checkout -q roles")).isEqualTo("mine\nother");

    assertThat(sync.now().problem()).isNull();

    assertThat(root.resolve("outside")).isEmptyDirectory();
    assertThat(run("cat brain/roles/* brain/memory/a.conflict-*")).isEqualTo("theirs\nperson");
  }

  @Test
  void aWriteThroughAFileThatWasOpenDuringAPullComesBack() throws Exception {
    run("cd person; echo person >> memory/list.md; git commit -qam Theirs; git push -q");
    try (var late =
        Files.newOutputStream(root.resolve("brain/memory/list.md"), StandardOpenOption.APPEND)) {
      sync.now();
      late.write("late\n".getBytes(UTF_8));
    }

    sync.now();

    assertThat(run("cd person; git pull -q; tail -qn1 memory/*")).isEqualTo("late\nperson");
  }

  @Test
  void aMoveThatWasCutShortIsFinishedEvenAfterTheRemoteMovesOn() throws Exception {
    String change =
        "cd person; echo %s | tee roles/a.md > memory/list.md; git commit -qam Theirs; git push -q";
    run(change.formatted("first") + "; touch ../brain/.git/index.lock");
    assertThat(sync.now().problem()).contains("index.lock");
    run(change.formatted("second") + "; rm ../brain/.git/index.lock");

    assertThat(sync.now().problem()).isNull();

    assertThat(run("cd brain; git status --short; cat roles/a.md memory/*"))
        .isEqualTo("second\nsecond");
    run("git -C brain pack-refs --all");
    assertThat(Head.of(root.resolve("brain"))).contains(run("git -C person rev-parse HEAD"));
  }

  @Test
  void aSubmoduleOnTheSurfaceStaysOne() throws Exception {
    run(
        """
        git init -q team; echo theirs > team/a.md; git -C team add .; git -C team commit -qm Team; cd brain
        git -c protocol.file.allow=always submodule -q add "$PWD/../team" memory/team; git commit -qm Sub
        echo note > memory/note.md
        """);

    assertThat(sync.now().leftOut())
        .containsExactly(new LeftOut("memory/team", "it is a submodule"));

    assertThat(run("git -C brain ls-tree -r --name-only HEAD memory").lines())
        .containsExactly("memory/list.md", "memory/note.md", "memory/team");
  }

  @Test
  void aFetchThatWasKilledAfterItsFirstObjectIsRepeated() throws Exception {
    run(
        """
        cd person; echo person > memory/new.md; git add .; git commit -qm Theirs; git push -q
        git cat-file commit HEAD | git -C ../brain hash-object -w -t commit --stdin
        """);

    assertThat(sync.now().problem()).isNull();

    assertThat(root.resolve("brain/memory/new.md")).hasContent("person");
  }

  @Test
  void aFileIsCommittedForTheOperatorWithoutGitOpeningWhatAgentsWrote() throws Exception {
    run(
        "cd brain; echo staged > roles/a.md; git add roles; mkfifo memory/.gitattributes; touch memory/list.md");

    sync.write(root.resolve("brain/roles/c.md"), "Set.\n", "Set it");

    assertThat(
            run(
                "cd brain; rm memory/.gitattributes; git show --format=%s --name-only; git status --short"))
        .isEqualTo("Set it\n\nroles/c.md\nM  roles/a.md");
  }

  @Test
  void twoHomesWhoseAgentsWriteDuringEveryRoundLoseNoLine() throws Exception {
    run("git clone -q remote.git other");
    Map<String, Sync> homes = new TreeMap<>(Map.of("brain", sync, "other", syncOf("other")));
    var random = new Random(8);
    List<String> written = new ArrayList<>();
    try (var rounds = Executors.newSingleThreadExecutor()) {
      for (int turn = 0; turn < ROUNDS; turn++) {
        for (var home : homes.entrySet()) {
          Future<Sync.Status> round = rounds.submit(home.getValue()::now);
          do {
            String line = "line " + written.size();
            Path file = root.resolve(home.getKey() + "/memory/" + random.nextInt(3) + ".md");
            Files.writeString(
                file, line + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            written.add(line);
            Thread.sleep(random.nextInt(10));
          } while (!round.isDone());
          assertThat(round.get().problem()).isNull();
        }
      }
    }

    for (Sync home : homes.values()) {
      assertThat(home.now().problem()).isNull();
    }

    assertThat(run("cd person; git pull -q; diff -r memory ../other/memory; cat memory/*").lines())
        .containsAll(written);
  }

  private Sync syncOf(String name) {
    Path brain = root.resolve(name);
    var repository = new Repository(BIN.resolve("git"), brain);
    var host =
        new Forges.Host(
            BIN.resolve("git"), Map.of("PATH", BIN + ":/usr/bin:/bin", "HOME", root.toString()));
    var upstream =
        new Upstream(repository, new Forges(host, Map.of(), http), root.resolve(name + "-mirror"));
    return new Sync(
        repository, new Surface(brain, List.of("memory")), upstream, writes, RECORDS.leases(), BUS);
  }

  private String run(String script) throws IOException, InterruptedException {
    return Shell.run(root, script);
  }
}
