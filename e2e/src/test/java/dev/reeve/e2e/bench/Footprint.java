package dev.reeve.e2e.bench;

import dev.reeve.e2e.base.Unchecked;
import dev.reeve.e2e.rig.Proc;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a running server holds. */
record Footprint(ProcessHandle jvm) {
  /** Resident, with the files that the JVM has mapped. */
  double megabytes() {
    return status("VmRSS") / 1_024.0;
  }

  double mappedMegabytes() {
    return status("RssFile") / 1_024.0;
  }

  int threads() {
    return status("Threads");
  }

  /** Without PostgreSQL's, which has one for each connection of the pool. */
  int processes() {
    return jvm.descendants()
        .filter(process -> !Proc.name(process).equals("postgres"))
        .toList()
        .size();
  }

  /** The share of one core that the JVM and its servers use from now, in percent. */
  double load(Duration time) {
    Map<Long, Long> before = busyMillis();
    Measure.pause(time);
    long busy =
        busyMillis().entrySet().stream()
            .mapToLong(now -> Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
            .sum();
    return 100.0 * busy / time.toMillis();
  }

  private Map<Long, Long> busyMillis() {
    return Stream.concat(Stream.of(jvm), jvm.descendants())
        .collect(
            Collectors.toMap(
                ProcessHandle::pid,
                process -> process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis()));
  }

  private int status(String field) {
    return Unchecked.get(() -> Files.readAllLines(Path.of("/proc/" + jvm.pid(), "status"))).stream()
        .filter(line -> line.startsWith(field + ":"))
        .mapToInt(line -> Integer.parseInt(line.replaceAll("\\D", "")))
        .sum();
  }
}
