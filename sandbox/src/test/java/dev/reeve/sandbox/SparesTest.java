package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A jail that was built ahead is used only if it stands as a new one would. */
@Timeout(60)
class SparesTest {
  private Machine machine;
  private SharedLoopback turn;

  @BeforeEach
  void setUp(@TempDir Path root) throws Exception {
    machine = new Machine(root);
    machine.prepare(
        "git init -q; echo secret > .env; mkdir ../shown; echo secret > ../shown/token");
    machine.mounts.add(Mount.readOnly(machine.userHome.resolve("shown")));
    Stream.of(".env", "later", "../shown/token")
        .forEach(name -> machine.hidden.add(machine.workspace.resolve(name).normalize()));
    turn = machine.sandbox().newLoopback();
  }

  @AfterEach
  void tearDown() {
    turn.close();
    assertThat(machine.records()).isEmptyDirectory();
  }

  @Test
  void aSpareServesTheNextCommandAndNoOther() throws Exception {
    String mark = awaitSpare();

    assertThat(run("cat /proc/1/cmdline; touch /dev/shm/left")).contains(mark);
    assertThat(run("cat /proc/1/cmdline; ls /dev/shm"))
        .doesNotContain(mark)
        .doesNotEndWith("left\n");
  }

  @Test
  void whatTheHostReplacesOrCreatesMeanwhileIsGuardedAllTheSame() throws Exception {
    String attempt = "cat .env later ../shown/token; echo '# changed' >> .git/config";
    for (String change :
        List.of(
            "echo secret > new; mv new .env",
            "echo secret > new; mv new ../shown/token",
            "cp .git/config new; mv new .git/config",
            "echo secret > later")) {
      awaitSpare();
      machine.prepare(change);

      assertThat(run(attempt)).as(change).doesNotContain("secret").contains("Read-only");
    }
  }

  @Test
  void aDirectoryThatWasSwappedIsSeenAsItIsNow() throws Exception {
    awaitSpare();
    machine.prepare("cd ..; mv shown old; mkdir shown; touch shown/token; echo new > shown/file");

    assertThat(run("cat ../shown/file")).isEqualTo("new\n");
  }

  @Test
  void aSpareIsReapedWithItsOwnersOtherJails() throws Exception {
    String mark = awaitSpare();
    ProcessHandle init = ProcessTree.child(spare().orElseThrow().process()).orElseThrow();
    machine.sandbox().reap("a");

    assertThat(ProcessTree.isRunning(init)).isFalse();
    assertThat(run("cat /proc/1/cmdline")).contains("reeve-").doesNotContain(mark);
  }

  @Test
  void turnsShareTheRoomForSparesAndGiveItBack() throws Exception {
    run("true");
    var room = new Semaphore(1);
    var table = new MountTable(List.of(), machine.workspace, machine.workspace);
    List<Spares> spawned = new CopyOnWriteArrayList<>();
    try (var first = new Spares(room);
        var second = new Spares(room)) {
      for (Spares spares : List.of(first, first, second, second, first, second)) {
        var _ =
            spares.take(
                machine.spec("a", "true"),
                List.of(),
                table,
                () -> {
                  spawned.add(spares);
                  throw new IOException();
                });
      }
      assertThat(room.availablePermits()).isZero();
      first.close();
      assertThat(spawned).containsExactly(first, first);
    }
    assertThat(room.availablePermits()).isOne();
  }

  @Test
  void aSecondSpareIsBuiltOnlyOnceACallHasHadToWait() throws Exception {
    run("true");
    var room = new Semaphore(Spares.MOST);
    var table = new MountTable(List.of(), machine.workspace, machine.workspace);
    var slowness = new Semaphore(0);
    Spares.Spawner slow =
        () -> {
          slowness.acquireUninterruptibly();
          throw new IOException();
        };
    try (var spares = new Spares(room)) {
      Callable<?> take = () -> spares.take(machine.spec("a", "true"), List.of(), table, slow);
      take.call();
      take.call();
      assertThat(room.availablePermits()).isEqualTo(Spares.MOST - 1);

      var waiting = new FutureTask<>(take);
      Thread.startVirtualThread(waiting);
      while (slowness.getQueueLength() < 3) {
        Thread.sleep(1);
      }
      slowness.release(3);
      waiting.get();
      assertThat(room.availablePermits()).isEqualTo(Spares.MOST - 2);

      var _ = spares.take(machine.spec("a", "true"), List.of("another order"), table, slow);
      assertThat(room.availablePermits()).isEqualTo(Spares.MOST);
    }
  }

  private record Spare(ProcessHandle process, String mark) {}

  /**
   * Returns its mark once it has been built, and waits to be released. It is the only one, since a
   * new turn's second command has had no spare to wait for.
   */
  private String awaitSpare() throws Exception {
    // A spare may fail without a word, so it begins again, each time with more patience.
    for (int patience = 400; ; patience *= 2) {
      turn.close();
      turn = machine.sandbox().newLoopback();
      run("true");
      run("true");
      for (int polls = 0; polls < patience; polls++) {
        if (isBuilt()) {
          return spare().orElseThrow().mark();
        }
        Thread.sleep(5);
      }
    }
  }

  private boolean isBuilt() throws IOException {
    return spare()
        .flatMap(spare -> ProcessTree.child(spare.process()))
        .filter(init -> ProcessTree.read(init.pid(), "comm").equals("sh\n"))
        .isPresent();
  }

  private Optional<Spare> spare() throws IOException {
    try (Stream<Path> records = Files.list(machine.records())) {
      return records
          .map(record -> record.getFileName().toString().split("\\.", -1))
          .flatMap(parts ->
              ProcessHandle.of(Long.parseLong(parts[1])).stream()
                  .map(process -> new Spare(process, parts[2])))
          .findFirst();
    }
  }

  private String run(String script) throws InterruptedException {
    JailedProcess jail = turn.start(machine.spec("a", "eval \"$(cat)\""));
    return Transcript.of(jail, script.getBytes(UTF_8), 4096).stdout().text();
  }
}
