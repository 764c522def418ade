package dev.reeve.sandbox;

/** Runs processes in a jail, or not at all. */
public interface Sandbox {
  /**
   * Returns once the jail stands and its command is released.
   *
   * @throws SandboxException if the jail could not be built, in which case nothing ran
   */
  JailedProcess start(JailSpec spec) throws InterruptedException;

  SharedLoopback newLoopback();

  /**
   * Starts a program that stays for many commands, on a loopback of its own. Only the jail's own
   * processes can see its command line.
   *
   * @param service answers the HTTP requests to {@link ResidentJail#HOST_ORIGIN}
   */
  ResidentJail startResident(JailSpec spec, HostService service) throws InterruptedException;

  /**
   * Builds a real jail with every feature in use.
   *
   * @throws SandboxException naming the fix, if this host cannot
   */
  void probe() throws InterruptedException;

  /** Kills every jail of this owner on this host, whichever process started it. */
  void reap(String owner);
}
