package dev.reeve.stack;

import java.nio.file.Path;
import java.util.EnumSet;

/** Stands in for Reeve in tests that kill it: starts a stack, says so, and waits. */
final class StackOwner {
  private StackOwner() {}

  public static void main(String[] arguments) throws InterruptedException {
    Home home = Home.at(Path.of(arguments[0]));
    var stack = EmbeddedStack.start(home, Probes.TOOLS, EnumSet.allOf(Server.class));
    System.out.println(stack.ports().size() + " ports");
    Thread.currentThread().join();
  }
}
