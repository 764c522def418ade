package dev.reeve.stack;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

record TemporalRecipe(Tools tools) implements Recipe {
  static final int UI_PORT_INDEX = 1;

  private static final String DATABASE = "temporal.db";
  private static final String UNFINISHED = "creating";

  @Override
  public Traits traits() {
    return new Traits("Temporal", 4, "Metrics:", "TERM");
  }

  @Override
  public ProcessBuilder prepare(Path directory, List<Integer> ports, Path log) throws IOException {
    // Temporal writes its schema only into a file that does not exist, and not atomically.
    if (Files.exists(directory.resolve(UNFINISHED)) || !Files.exists(directory.resolve(DATABASE))) {
      PrivateFiles.createIfAbsent(directory.resolve(UNFINISHED), "");
      for (String suffix : List.of("", "-wal", "-shm", "-journal")) {
        Files.deleteIfExists(directory.resolve(DATABASE + suffix));
      }
    }
    List<String> command =
        new ArrayList<>(
            List.of(
                tools.program("temporal").toString(),
                "server",
                "start-dev",
                "--ip=127.0.0.1",
                "--port=" + ports.getFirst(),
                "--ui-port=" + ports.get(UI_PORT_INDEX),
                "--http-port=" + ports.get(2),
                "--metrics-port=" + ports.get(3),
                "--db-filename=" + DATABASE,
                "--sqlite-pragma=journal_mode=wal",
                "--sqlite-pragma=synchronous=full",
                "--sqlite-pragma=temp_store=memory",
                "--sqlite-pragma=cache_size=-32000",
                "--sqlite-pragma=wal_autocheckpoint=4000",
                "--disable-config-file",
                "--color=never"));
    command.addAll(TemporalSettings.ARGUMENTS);
    // With Reeve dead there is nobody to drain for, and every commit is already on disk.
    ProcessBuilder server = Child.builder(directory, List.of(), "KILL", command);
    server.environment().putAll(TemporalSettings.ENVIRONMENT);
    return server;
  }

  @Override
  public String started(Path directory, List<Integer> ports) throws IOException {
    if (Files.deleteIfExists(directory.resolve(UNFINISHED))) {
      PrivateFiles.syncDirectoryOf(directory.resolve(UNFINISHED));
    }
    return "127.0.0.1:" + ports.getFirst();
  }
}
