package dev.reeve.stack;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

record PostgresRecipe(Tools tools) implements Recipe {
  static final String CLUSTER = "cluster";
  private static final String UNFINISHED_CLUSTER = "cluster.new";
  private static final String PASSWORD = "password";

  @Override
  public Traits traits() {
    return new Traits("PostgreSQL", 1, "ready to accept connections", "INT");
  }

  @Override
  public ProcessBuilder prepare(Path directory, List<Integer> ports, Path log)
      throws IOException, InterruptedException {
    if (!Files.exists(directory.resolve(CLUSTER))) {
      createCluster(directory, log);
    }
    // No server is left by now, but PostgreSQL would take a reused pid for one.
    Files.deleteIfExists(directory.resolve(CLUSTER).resolve("postmaster.pid"));
    return command(
        directory,
        "postgres",
        "-D",
        CLUSTER,
        "--port=" + ports.getFirst(),
        "--listen_addresses=127.0.0.1",
        "--unix_socket_directories=",
        "--max_connections=200",
        // Segments in /dev/shm would outlive a killed server whose home is then removed.
        "--dynamic_shared_memory_type=mmap",
        "--log_checkpoints=off");
  }

  @Override
  public String started(Path directory, List<Integer> ports) throws IOException {
    return url(directory, ports);
  }

  static String url(Path directory, List<Integer> ports) throws IOException {
    return "jdbc:postgresql://127.0.0.1:%s/postgres?user=reeve&password=%s&sslmode=disable"
        .formatted(ports.getFirst(), PrivateFiles.secret(directory.resolve(PASSWORD)));
  }

  /** Under another name until it is whole, so an interrupted attempt is simply thrown away. */
  private void createCluster(Path directory, Path logPath)
      throws IOException, InterruptedException {
    Directories.delete(directory.resolve(UNFINISHED_CLUSTER));
    PrivateFiles.secret(directory.resolve(PASSWORD));
    ProcessBuilder initdb =
        command(
            directory,
            "initdb",
            "--pgdata=" + UNFINISHED_CLUSTER,
            "--username=reeve",
            "--pwfile=" + PASSWORD,
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
            "--no-instructions");
    initdb.environment().put("TZ", "UTC");
    LogFile log = LogFile.capture(initdb, logPath);
    if (initdb.start().waitFor() != 0) {
      throw new StackFailure("PostgreSQL could not create its data directory. " + log.quote());
    }
    Files.move(directory.resolve(UNFINISHED_CLUSTER), directory.resolve(CLUSTER), ATOMIC_MOVE);
    PrivateFiles.syncDirectoryOf(directory.resolve(CLUSTER));
  }

  private ProcessBuilder command(Path directory, String program, String... arguments)
      throws IOException {
    // PostgreSQL refuses root, and a user without a name. In a user namespace, they are nobody.
    List<String> wrapper =
        Processes.runningAsRoot() || "?".equals(System.getProperty("user.name"))
            ? List.of("unshare", "--map-user=65534", "--map-group=65534")
            : List.of();
    List<String> command = new ArrayList<>(List.of(tools.program(program).toString()));
    command.addAll(List.of(arguments));
    return Child.builder(directory, wrapper, traits().stopSignal(), command);
  }
}
