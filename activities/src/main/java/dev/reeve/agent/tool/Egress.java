package dev.reeve.agent.tool;

import dev.reeve.govern.gate.Permit;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict;
import dev.reeve.sandbox.Network;
import java.util.Optional;
import java.util.function.Consumer;

/** Ties the proxy of one permitted process to the gate. */
public final class Egress {
  /**
   * Each refusal is told to {@code refusals} for the model, since few clients show a proxy's
   * explanation.
   */
  Network of(ToolContext context, Permit permit, Consumer<String> refusals) {
    var hook = new PermitHook(permit, refusals);
    return switch (context.role().network()) {
      case Reach.None _ -> new Network.None();
      case Reach.Hosts hosts -> new Network.Allowlist(hosts.entries(), hook);
      case Reach.Asking asking -> new Network.Unrestricted(asking.named(), hook);
      case Reach.Unrestricted open -> new Network.Unrestricted(open.named(), hook);
    };
  }

  private record PermitHook(Permit permit, Consumer<String> refusals) implements Network.Hook {
    @Override
    public Optional<String> objection(String host, int port) {
      Verdict verdict = permit.connect(host, port);
      return verdict.effect() == Verdict.Effect.ALLOW
          ? Optional.empty()
          : Optional.of(verdict.reason());
    }

    @Override
    public boolean vouchesFor(String host, int port) {
      Verdict verdict = permit.connect(host, port);
      return verdict.effect() == Verdict.Effect.ALLOW && verdict.isByPerson();
    }

    @Override
    public void refused(String host, int port, String reason) {
      permit.refused(host, port, reason);
      refusals.accept("No connection to " + host + ":" + port + ": " + reason);
    }
  }
}
