package dev.reeve.record.host;

import dev.reeve.base.failure.Failure;

/** Where work that needs a host's disk can be done. */
public sealed interface Route {
  Route HERE = new Here();

  static Route waitFor(String host, String why) {
    return new Nowhere(
        "Waiting for the host %1$s. %2$s Start a worker there, or give it up with `reeve hosts remove %1$s`."
            .formatted(host, why));
  }

  /** On this host, which has all that it needs. */
  record Here() implements Route {}

  /** On that host, which decides anew. */
  record There(String host) implements Route {}

  /** Nowhere for now. The reason is for a person. */
  record Nowhere(String reason) implements Route {
    public Failure failure() {
      return Failure.unavailable("host_unavailable", reason);
    }
  }
}
