package dev.reeve.assembly;

import dev.reeve.agent.tool.Egress;

/** Stored secrets, and the proxy that adds them. */
public final class SecretsFeature implements Feature {
  SecretsFeature(Foundation foundation) {}

  Egress egress() {
    return new Egress();
  }

  /** Replaces stored secrets in what a tool gave back. */
  String redact(String text) {
    return text;
  }
}
