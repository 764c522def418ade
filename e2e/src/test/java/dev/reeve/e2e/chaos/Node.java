package dev.reeve.e2e.chaos;

import static dev.reeve.e2e.base.Wait.until;

import com.google.common.collect.ObjectArrays;
import dev.reeve.e2e.base.OwnPorts;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import java.util.List;

/** An API or worker process. Its jails are left alone, to die with it or to outlast its freeze. */
final class Node implements Target {
  private final Reeve reeve;
  private final String[] arguments;
  private final String name;
  private final int port = OwnPorts.next();
  private volatile Command command;

  /** Returns at once, while the process starts. */
  Node(Reeve reeve, String name, String... options) {
    this.reeve = reeve;
    this.name = name;
    arguments = ObjectArrays.concat("up", options);
    launch();
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  Command command() {
    return command;
  }

  @Override
  public List<ProcessHandle> processes() {
    return List.of(command.process());
  }

  /** As a service manager would, since a start fails while a server is down. */
  @Override
  public void revive() {
    while (!command.process().isAlive()) {
      launch();
      until(
          name + " is up or has given up",
          () -> command.output().contains("is up on") || !command.process().isAlive());
    }
  }

  private void launch() {
    synchronized (reeve) {
      command = reeve.startUnder(List.of("env", "REEVE_PORT=" + port), arguments);
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
