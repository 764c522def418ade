package dev.reeve.cli.resource;

import dev.reeve.cli.rest.Client;
import picocli.CommandLine.Command;

@Command(
    name = "metrics",
    description = {
      "Print the server's Prometheus metrics.",
      "Without a metrics port, counting begins when they are first read."
    })
public final class MetricsCommand implements Runnable {
  @Override
  public void run() {
    Client.fromEnvironment().api().print("/metrics");
  }
}
