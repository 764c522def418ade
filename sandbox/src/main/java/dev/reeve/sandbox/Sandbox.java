package dev.reeve.sandbox;

import java.nio.file.Path;
import java.util.Map;

/** Runs processes in a jail, or not at all. */
public interface Sandbox {
  /**
   * The machine that the jails run on.
   *
   * @param reeveHome never visible, but for the parts that a spec mounts
   * @param runDirectory shared by the processes that may reap each other's jails
   * @param tools the prefix whose {@code bin} holds bwrap and socat
   * @param environment the user's, from which only toolchains are taken
   * @param ownPorts never reachable on any address of this machine
   */
  public record Host(
      Path reeveHome,
      Path runDirectory,
      Path tools,
      Map<String, String> environment,
      ControlPlane ownPorts) {}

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
