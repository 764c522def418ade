package dev.reeve.cli.server;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "up",
    description = {
      "Run Reeve in the foreground, with its embedded servers.",
      "Ctrl-C or SIGTERM stops it, and nothing is lost."
    })
public final class UpCommand implements Callable<Integer> {
  /** One half of Reeve. */
  enum Part {
    API,
    WORKER
  }

  @Option(
      names = "--only",
      paramLabel = "PART",
      description = "Run only the api or only a worker, on the servers that reeve.yaml names.")
  private @Nullable Part only;

  @Override
  public Integer call() throws InterruptedException {
    new Daemon(new Host(System.getenv()), only != Part.WORKER, only != Part.API).run();
    return 0;
  }
}
