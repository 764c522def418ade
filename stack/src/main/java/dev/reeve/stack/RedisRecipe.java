package dev.reeve.stack;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Redis holds nothing that must outlive it, so it writes nothing to disk. */
record RedisRecipe(Tools tools) implements Recipe {
  @Override
  public Traits traits() {
    return new Traits("Redis", 1, "Ready to accept connections", "TERM");
  }

  @Override
  public ProcessBuilder prepare(Path directory, List<Integer> ports, Path log) throws IOException {
    PrivateFiles.replace(
        directory.resolve("redis.conf"),
        """
        bind 127.0.0.1
        port %s
        requirepass %s
        save ""
        appendonly no
        """
            .formatted(ports.getFirst(), password(directory)));
    List<String> command = List.of(tools.program("redis-server").toString(), "redis.conf");
    return Child.builder(directory, List.of(), traits().stopSignal(), command);
  }

  @Override
  public String started(Path directory, List<Integer> ports) throws IOException {
    return "redis://:" + password(directory) + "@127.0.0.1:" + ports.getFirst();
  }

  private static String password(Path directory) throws IOException {
    return PrivateFiles.secret(directory.resolve("password"));
  }
}
