package dev.reeve.sandbox;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A container's limits. An engine that lacks a cgroup controller warns and runs without it, so they
 * are read back from the kernel.
 */
final class Limits {
  private final ContainerSettings settings;
  private final Path root;

  /** The kernel's files are read below {@code root}. */
  Limits(ContainerSettings settings, Path root) {
    this.settings = settings;
    this.root = root;
  }

  List<String> options() {
    List<String> options = new ArrayList<>();
    if (settings.cpus() != null) {
      options.add("--cpus=" + settings.cpus().toPlainString());
    }
    Long memory = settings.memoryBytes();
    if (memory != null) {
      // The second counts memory and swap together.
      options.addAll(List.of("--memory=" + memory, "--memory-swap=" + memory));
    }
    return options;
  }

  void verify(long pid) {
    BigDecimal cpus = settings.cpus();
    if (cpus != null) {
      require(pid, "cpu", "CPU", group -> hasQuota(group, cpus.doubleValue()));
    }
    Long memory = settings.memoryBytes();
    if (memory != null) {
      require(
          pid,
          "memory",
          "memory",
          group ->
              isAtMost(group, "memory.max", memory)
                  || isAtMost(group, "memory.limit_in_bytes", memory));
      if (read(root.resolve("proc/swaps")).lines().count() > 1) {
        require(
            pid,
            "memory",
            "swap",
            group ->
                isAtMost(group, "memory.swap.max", 0)
                    || isAtMost(group, "memory.memsw.limit_in_bytes", memory));
      }
    }
  }

  private void require(long pid, String controller, String name, Predicate<Path> limited) {
    if (groups(pid, controller).noneMatch(limited)) {
      throw SandboxException.unsupported(
          ("The engine did not apply the %s limit. Give it the cgroup controller %s (without root,"
                  + " that takes cgroup v2 and systemd's Delegate=), or remove the limit.")
              .formatted(name, controller));
    }
  }

  /** The process's groups and those above them, in either version of the hierarchy. */
  private Stream<Path> groups(long pid, String controller) {
    return read(root.resolve("proc/" + pid + "/cgroup"))
        .lines()
        .map(line -> line.split(":", 3))
        .filter(fields -> fields[1].isEmpty() || List.of(fields[1].split(",")).contains(controller))
        .flatMap(fields -> {
          Path top = root.resolve("sys/fs/cgroup").resolve(fields[1]);
          return Stream.iterate(
              Path.of(top + fields[2]).normalize(), group -> group.startsWith(top), Route::parent);
        });
  }

  private static boolean hasQuota(Path group, double cpus) {
    String both = read(group.resolve("cpu.max"));
    if (both.isEmpty()) {
      both =
          read(group.resolve("cpu.cfs_quota_us")) + " " + read(group.resolve("cpu.cfs_period_us"));
    }
    String[] parts = both.split(" ", -1);
    return both.matches("\\d{1,18} \\d{1,18}")
        && Long.parseLong(parts[0]) <= Math.ceil(cpus * Long.parseLong(parts[1]));
  }

  private static boolean isAtMost(Path group, String file, long most) {
    String value = read(group.resolve(file));
    return value.matches("\\d{1,18}") && Long.parseLong(value) <= most;
  }

  private static String read(Path file) {
    try {
      return Files.readString(file).strip();
    } catch (IOException _) {
      return "";
    }
  }
}
