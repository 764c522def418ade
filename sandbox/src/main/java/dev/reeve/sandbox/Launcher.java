package dev.reeve.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Starts each bwrap so that it can be reaped, and so that it dies with this JVM. */
final class Launcher {
  private static final List<String> ISOLATION =
      List.of(
          "--unshare-user",
          "--unshare-pid",
          "--unshare-ipc",
          "--new-session",
          "--cap-drop",
          "ALL",
          "--die-with-parent",
          // bwrap's own init outlives bwrap. With ours, an exit means that the whole tree is gone.
          "--as-pid-1",
          "--clearenv");

  private static final Supervised.Tree TREE =
      new Supervised.Tree() {
        @Override
        public Optional<ProcessHandle> init(Process bwrap) {
          return ProcessTree.child(bwrap.toHandle());
        }

        @Override
        public void end(Process bwrap) {
          if (bwrap.isAlive()) {
            ProcessTree.kill(bwrap.toHandle());
          }
        }
      };

  private final Path tools;
  private final JailRecords records;

  Launcher(Path tools, JailRecords records) {
    this.tools = tools;
    this.records = records;
  }

  /** bwrap, with the options that every jail has. */
  List<String> bwrap() {
    return Stream.concat(Stream.of(program("bwrap").toString()), ISOLATION.stream()).toList();
  }

  /** Returns once the jail stands. Its command waits to be released. */
  Supervised setUp(String owner, List<String> bwrap, List<String> command)
      throws IOException, InterruptedException {
    Supervised process = spawn(owner, bwrap, command);
    try {
      process.awaitSetUp();
      return process;
    } catch (IOException | InterruptedException | RuntimeException e) {
      process.close();
      throw e;
    }
  }

  /** Returns while the jail is still being built. */
  Supervised spawn(String owner, List<String> bwrap, List<String> command) throws IOException {
    String mark = Supervised.newMark();
    List<String> arguments = new ArrayList<>(bwrap);
    arguments.addAll(Supervised.prologue(mark));
    arguments.addAll(command);
    Supervised process = Supervised.spawn(arguments, Map.of(), mark, TREE);
    try {
      Path record = records.add(owner, process.pid(), mark);
      process.hold(() -> Files.deleteIfExists(record));
      return process;
    } catch (IOException | RuntimeException e) {
      process.close();
      throw e;
    }
  }

  Path program(String name) {
    Path program = tools.resolve("bin").resolve(name);
    if (!Files.isExecutable(program)) {
      throw new SandboxException(
          "%s is missing. Delete %s and run reeve again, which reinstalls its tools."
              .formatted(program, tools));
    }
    return program;
  }

  /** It runs on the host, so it is not looked for on a PATH that may lead into a workspace. */
  static Path utility(String name) {
    return Stream.of("/usr/bin", "/bin", "/run/current-system/sw/bin")
        .map(directory -> Path.of(directory, name))
        .filter(Files::isExecutable)
        .findFirst()
        .orElseThrow(
            () -> new SandboxException(name + " is missing. Install the util-linux package."));
  }
}
