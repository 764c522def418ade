package dev.reeve.e2e.rig;

import static dev.reeve.e2e.base.Names.unique;

import dev.reeve.e2e.base.Unchecked;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A throwaway user of this machine: a home directory, a bare environment, and the programs started
 * in it. Closing it ends those programs and removes the directory.
 */
public final class Machine implements AutoCloseable {

  private final Path root =
      Unchecked.get(() -> Files.createTempDirectory("reeve-e2e-").toRealPath());
  private final Map<String, String> environment = new HashMap<>();
  private final List<Command> started = new CopyOnWriteArrayList<>();
  private final List<ProcessHandle> frozen = new ArrayList<>();

  Machine() {
    Unchecked.get(() -> Files.createDirectories(userHome()));
    environment.put("HOME", userHome().toString());
    environment.put("PATH", "/usr/local/bin:/usr/bin:/bin");
  }

  public Path userHome() {
    return root.resolve("user");
  }

  /** What the next program will get. A test may change it. */
  public Map<String, String> environment() {
    return environment;
  }

  public Path newDirectory() {
    return Unchecked.get(() -> Files.createDirectory(root.resolve(unique("project"))));
  }

  /** Replaces the file in one step, and makes its directory. */
  public Path write(Path file, String content) {
    return Unchecked.get(() -> {
      Files.createDirectories(file.getParent());
      Path draft = Files.writeString(root.resolve(unique("draft")), content);
      return Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
    });
  }

  public Command start(List<String> line) {
    var command = new Command(line, environment, root);
    started.add(command);
    return command;
  }

  public Command.Exit run(String... line) {
    return start(List.of(line)).finish();
  }

  /** Sends SIGSTOP. */
  public void freeze(ProcessHandle process) {
    frozen.add(process);
    signal("STOP", process);
  }

  public void thaw(ProcessHandle process) {
    frozen.remove(process);
    signal("CONT", process);
  }

  public void signal(String signal, ProcessHandle process) {
    run("/bin/sh", "-c", "kill -s " + signal + " " + process.pid()).expect(0);
  }

  /** Kills, since nothing that a program would save is kept. */
  @Override
  public void close() throws IOException {
    List.copyOf(frozen).stream().filter(Proc::isRunning).forEach(this::thaw);
    started.forEach(command -> command.process().destroyForcibly());
    started.forEach(Command::close);
    Leavings.remove(root);
  }
}
