package dev.reeve.cli.server;

import dev.reeve.cli.screen.Output;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "restore",
    description = {
      "Make a home from a backup, with all its work paused.",
      "The home must be new or empty, but for a reeve.yaml."
    })
public final class RestoreCommand implements Callable<Integer> {
  @Mixin private Output output;

  @Parameters(paramLabel = "FILE", description = "What `reeve backup` made.")
  private Path file = Path.of("");

  @Override
  public Integer call() throws InterruptedException {
    Restore.from(file, output);
    return 0;
  }
}
