package dev.reeve.stack;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What /proc says about processes. Unlike with {@link ProcessHandle}, a zombie counts as gone. */
final class Processes {
  private static final String LISTENING = "0A";

  private Processes() {}

  static boolean runningAsRoot() throws IOException {
    return Files.getAttribute(Path.of("/proc/self"), "unix:uid").equals(0);
  }

  /** Tells a live process from every other that has had its pid. */
  static Optional<String> birth(long pid) {
    try {
      String stat = Files.readString(entry(pid, "stat"), ISO_8859_1);
      String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
      String state = fields[0];
      String startTicks = fields[19];
      String boot = Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip();
      return state.equals("Z") ? Optional.empty() : Optional.of(boot + "/" + startTicks);
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  /** The processes of the named programs whose working directory is under the given real path. */
  static List<ProcessHandle> workingIn(Path directory, Set<String> programs) {
    return ProcessHandle.allProcesses()
        .filter(process -> worksIn(process.pid(), directory, programs))
        .toList();
  }

  /** The TCP ports on which the process listens. */
  static Set<Integer> listeningPorts(long pid) {
    Set<Integer> ports = new HashSet<>();
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(entry(pid, "fd"))) {
      Set<String> open = new HashSet<>();
      descriptors.forEach(link -> target(link).ifPresent(target -> open.add(target.toString())));
      for (String line : Files.readAllLines(entry(pid, "net/tcp"))) {
        String[] columns = line.strip().split(" +", -1);
        if (columns[3].equals(LISTENING) && open.contains("socket:[" + columns[9] + "]")) {
          ports.add(Integer.parseInt(columns[1].substring(columns[1].indexOf(':') + 1), 16));
        }
      }
    } catch (IOException e) {
      if (birth(pid).isPresent()) {
        throw new StackFailure("Cannot list the ports of process " + pid, e);
      }
    }
    return ports;
  }

  private static boolean worksIn(long pid, Path directory, Set<String> programs) {
    try {
      return target(entry(pid, "cwd")).filter(cwd -> cwd.startsWith(directory)).isPresent()
          && programs.contains(Files.readString(entry(pid, "comm"), ISO_8859_1).strip());
    } catch (IOException _) {
      return false;
    }
  }

  private static Optional<Path> target(Path link) {
    try {
      return Optional.of(Files.readSymbolicLink(link));
    } catch (IOException _) {
      return Optional.empty();
    }
  }

  private static Path entry(long pid, String name) {
    return Path.of("/proc", Long.toString(pid), name);
  }
}
