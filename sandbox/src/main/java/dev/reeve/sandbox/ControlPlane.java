package dev.reeve.sandbox;

import java.net.InetAddress;
import java.util.Set;

/** Where Reeve and its servers listen. No jail reaches any of it, whatever it is granted. */
@FunctionalInterface
public interface ControlPlane {
  /** Those that are refused on every address of this machine. */
  Set<Integer> ports();

  /** Whether a part of it listens there, on another machine. */
  default boolean isAt(InetAddress address, int port) {
    return false;
  }
}
