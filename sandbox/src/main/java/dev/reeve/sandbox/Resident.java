package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A jail with {@link Doors}, which end when it does. */
final class Resident implements ResidentJail {
  /** Whether a jail of this spec would be built as this one was. */
  interface Likeness {
    boolean holds(JailSpec spec) throws IOException;
  }

  private final Supervised process;
  private final Doors doors;
  private final GitGuard git;
  private final Likeness likeness;
  private final ProcessHandle init;
  private final String mounts;
  private final InputStream stdout;
  private final OutputStream stdin;

  /** Takes over a process that runs {@link Doors#receiver}, and has it become the command. */
  Resident(Supervised process, Doors doors, List<String> command, GitGuard git, Likeness likeness)
      throws IOException, InterruptedException {
    this.process = process;
    this.doors = doors;
    this.git = git;
    this.likeness = likeness;
    try {
      init = process.init();
      mounts = ProcessTree.read(init.pid(), "mountinfo");
      SocketChannel console = doors.awaitConsole();
      stdout = Channels.newInputStream(console);
      stdin = Channels.newOutputStream(console);
      stdin.write(script(command).getBytes(UTF_8));
    } catch (IOException | InterruptedException | RuntimeException e) {
      process.close();
      throw e;
    }
  }

  private static String script(List<String> command) {
    String direct =
        "export NO_PROXY=$NO_PROXY,%1$s no_proxy=$no_proxy,%1$s".formatted(HOST_ORIGIN.getHost());
    return command.stream()
        .map(word -> "'" + word.replace("'", "'\\''") + "'")
        .collect(joining(" ", direct + "; unset ${!SOCAT_*}; exec ", "\n"));
  }

  @Override
  public JailRequest.Reply request(JailRequest request) throws IOException {
    return doors.request(request);
  }

  @Override
  public boolean fits(JailSpec spec) {
    try {
      return init.isAlive()
          && mounts.equals(ProcessTree.read(init.pid(), "mountinfo"))
          && likeness.holds(spec);
    } catch (IOException e) {
      throw new SandboxException("Could not check the jail", e);
    }
  }

  @Override
  public void tidy() {
    try {
      git.sweep();
    } catch (IOException e) {
      throw new SandboxException("Could not clean up after a command", e);
    }
  }

  @Override
  public Set<String> processes() throws IOException {
    try (Stream<Path> entries = Files.list(Path.of("/proc/" + init.pid() + "/root/proc"))) {
      return entries
          .map(entry -> entry.getFileName().toString())
          .filter(name -> Character.isDigit(name.charAt(0)))
          .collect(toSet());
    }
  }

  @Override
  public OutputStream stdin() {
    return stdin;
  }

  @Override
  public InputStream stdout() {
    return stdout;
  }

  @Override
  public InputStream stderr() {
    return process.stderr();
  }

  @Override
  public Exit waitFor() throws InterruptedException {
    return process.waitFor();
  }

  @Override
  public void kill() {
    process.kill();
  }

  @Override
  public void close() {
    process.close();
  }
}
