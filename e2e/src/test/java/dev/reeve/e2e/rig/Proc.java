package dev.reeve.e2e.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What /proc says of processes. Unlike with {@link ProcessHandle}, a zombie counts as gone. */
public final class Proc {
  private static final String LISTENING = "0A";

  private Proc() {}

  public static boolean isRunning(ProcessHandle process) {
    return process.isAlive() && !read(process, "cmdline").isEmpty();
  }

  public static String name(ProcessHandle process) {
    return read(process, "comm").strip();
  }

  /** The processes, jailed or not, whose command line holds this text. */
  public static List<ProcessHandle> mentioning(String text) {
    return ProcessHandle.allProcesses()
        .filter(process -> read(process, "cmdline").contains(text))
        .toList();
  }

  /** The processes whose working directory is, or was until its removal, under this one. */
  public static List<ProcessHandle> workingIn(Path directory) {
    return ProcessHandle.allProcesses()
        .filter(process -> target(entry(process, "cwd")).startsWith(directory.toString()))
        .toList();
  }

  /** The processes with a variable that names something in this directory. */
  static List<ProcessHandle> pointedAt(Path directory) {
    return ProcessHandle.allProcesses()
        .filter(process -> read(process, "environ").contains(directory + "/"))
        .toList();
  }

  public static List<Integer> listeningPorts(ProcessHandle process) {
    List<String> open = openFiles(process);
    return Stream.of("net/tcp", "net/tcp6")
        .flatMap(table -> read(process, table).lines())
        .map(line -> line.strip().split(" +", -1))
        .filter(row -> row[3].equals(LISTENING) && open.contains("socket:[" + row[9] + "]"))
        .map(row -> Integer.parseInt(row[1].substring(row[1].indexOf(':') + 1), 16))
        .toList();
  }

  private static List<String> openFiles(ProcessHandle process) {
    File[] descriptors = entry(process, "fd").toFile().listFiles();
    return descriptors == null
        ? List.of()
        : Stream.of(descriptors).map(link -> target(link.toPath())).toList();
  }

  private static String target(Path link) {
    try {
      return Files.readSymbolicLink(link).toString();
    } catch (IOException _) {
      return "";
    }
  }

  private static String read(ProcessHandle process, String name) {
    try {
      return Files.readString(entry(process, name), ISO_8859_1);
    } catch (IOException _) {
      return "";
    }
  }

  private static Path entry(ProcessHandle process, String name) {
    return Path.of("/proc", Long.toString(process.pid()), name);
  }
}
