package dev.reeve.e2e.bench;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.bench.Goal.FLAT;
import static dev.reeve.e2e.bench.Goal.atMost;
import static dev.reeve.e2e.bench.Measure.median;
import static dev.reeve.e2e.bench.Measure.now;
import static dev.reeve.e2e.bench.Measure.pause;
import static dev.reeve.e2e.bench.Measure.sizes;
import static dev.reeve.e2e.bench.Measure.typical;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.base.Wait;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.rig.Launcher;
import dev.reeve.e2e.rig.Proc;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The built-in tools against a bare start of bubblewrap, and how soon a stop ends a command. */
@Order(3)
@ExtendWith(Stand.Shared.class)
final class JailBench {
  private static final int CALLS = Size.of(9, 40);

  /** The JVM interprets a method for its first 200 calls. */
  private static final int WARM_UP_CALLS = Size.of(9, 300);

  private static final int THINKING_MILLIS = 30;

  @Test
  void run(Stand stand) throws IOException {
    stand.warmUp();
    stand.play(stand.session(), Play.of(WARM_UP_CALLS, () -> Call.shell("true")));
    for (int files : sizes(20, 200)) {
      Session session = stand.session().in(SnapshotBench.repository(stand.reeve, files));
      Table.Column column = stand.table.at(files, "files in the project");
      double shell = perCall(stand, session, Call.shell("true"));
      column.millis("A `shell` call", shell, FLAT);
      double bare = typical(CALLS, JailBench::bare);
      column.ratio("The same against a bare `bwrap`", shell / bare, atMost(2));
      column.ratio(
          "The same when the model takes 30 ms", unhurried(stand, session) / bare, atMost(2));
      String file = "part0/package0/file0.txt";
      column.millis("A `read_file` call", perCall(stand, session, Call.readFile(file)), FLAT);
      column.millis(
          "A `write_file` call", perCall(stand, session, Call.writeFile(file, "New.\n")), FLAT);
    }
    for (int processes : sizes(1, 10)) {
      stand
          .table
          .at(processes, "processes")
          .millis("A stop ends them all", median(3, () -> stop(stand, processes)), atMost(300));
    }
  }

  private static double perCall(Stand stand, Session session, Call call) {
    Play play = stand.play(session, Play.of(CALLS, () -> call));
    assertThat(session.texts("action.finished", "status")).containsOnly("ok");
    return play.perCall();
  }

  /** Less the model's time, in which the next jail is built. */
  private static double unhurried(Stand stand, Session session) {
    Play play =
        Play.of(
            CALLS,
            () -> {
              pause(THINKING_MILLIS);
              return Call.shell("true");
            });
    return stand.play(session, play).perCall() - THINKING_MILLIS;
  }

  private static void bare() {
    String options = "--unshare-all --die-with-parent --ro-bind / / --proc /proc --dev /dev";
    List<String> line = new ArrayList<>(List.of(Launcher.tools().program("bwrap").toString()));
    line.addAll(List.of(options.split(" ")));
    line.addAll(List.of("/bin/bash", "--norc", "-c", "true"));
    assertThat(Unchecked.get(() -> new ProcessBuilder(line).start().waitFor())).isZero();
  }

  private static double stop(Stand stand, int count) {
    String name = unique("stopped");
    String command =
        "trap '' TERM; for n in $(seq %d); do (exec -a %s sleep 600) & done; wait"
            .formatted(count, name);
    Session session = stand.session();
    session.send(stand.model.cue(Play.of(1, () -> Call.shell(command))));
    Wait.until("all run", () -> Proc.mentioning(name + "\0").size() == count);
    List<ProcessHandle> tree = new ArrayList<>(Proc.mentioning(name + "\0"));

    double began = now();
    Thread.startVirtualThread(session::stop);
    while (!tree.isEmpty() && now() - began < Wait.PATIENCE.toMillis()) {
      pause(2);
      tree.removeIf(process -> !Proc.isRunning(process));
    }
    double took = now() - began;
    session.awaitStopped(1);
    return took;
  }
}
