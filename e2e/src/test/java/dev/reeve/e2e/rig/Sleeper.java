package dev.reeve.e2e.rig;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.base.Wait.until;

/** A shell command that never ends, and that can be found from outside its jail. */
public final class Sleeper {
  private final String name = unique("sleeper-" + ProcessHandle.current().pid());

  /** One process stays in the foreground, and one leaves the shell's session and ignores TERM. */
  public String command() {
    String sleep = "exec -a " + name + " /bin/bash -c \"while sleep 1; do :; done\"";
    return "setsid /bin/bash -c 'trap \"\" TERM HUP; %s' >/dev/null 2>&1 & (%s)"
        .formatted(sleep, sleep);
  }

  public void awaitRunning() {
    until(name + " runs", () -> Proc.mentioning(name + "\0").size() >= 2);
  }

  public boolean isRunning() {
    return !Proc.mentioning(name).isEmpty();
  }

  public void awaitGone() {
    until(name + " is gone", () -> !isRunning());
  }
}
