package dev.reeve.agent.tool;

import com.google.common.net.InetAddresses;
import dev.reeve.govern.gate.Permit;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict;
import dev.reeve.resource.brain.Role;
import dev.reeve.sandbox.Interception;
import dev.reeve.sandbox.Network;
import java.net.InetAddress;
import java.util.Optional;
import java.util.function.Consumer;

/** Ties the proxy of one permitted process to the gate. */
public final class Egress {
  /** Which secrets the proxy adds to a role's requests to one host. */
  public interface Credentials {
    Optional<Interception> of(Role role, String host, int port);
  }

  private static final Network.Hook CLOSED =
      (_, _) -> Optional.of("No command has been permitted.");

  private final Credentials credentials;

  public Egress(Credentials credentials) {
    this.credentials = credentials;
  }

  /**
   * Each refusal is told to {@code refusals} for the model, since few clients show a proxy's
   * explanation.
   */
  Network of(ToolContext context, Permit permit, Consumer<String> refusals) {
    return network(context.role(), new PermitHook(permit, context.role(), credentials, refusals));
  }

  Changing changing(Role role) {
    return new Changing(role);
  }

  /** The network of a jail that runs one permitted command after another. */
  final class Changing implements Network.Hook {
    private final Role role;
    private volatile Network.Hook current = CLOSED;

    private Changing(Role role) {
      this.role = role;
    }

    Network network() {
      return Egress.network(role, this);
    }

    void use(Permit permit, Consumer<String> refusals) {
      current = new PermitHook(permit, role, credentials, refusals);
    }

    void end() {
      current = CLOSED;
    }

    @Override
    public Optional<String> objection(String host, int port) {
      return current.objection(host, port);
    }

    @Override
    public boolean vouchesFor(String host, int port, InetAddress address) {
      return current.vouchesFor(host, port, address);
    }

    @Override
    public Optional<Interception> interception(String host, int port) {
      return current.interception(host, port);
    }

    @Override
    public void refused(String host, int port, String reason) {
      current.refused(host, port, reason);
    }
  }

  private static Network network(Role role, Network.Hook hook) {
    return switch (role.network()) {
      case Reach.None _ -> new Network.None();
      case Reach.Hosts hosts -> new Network.Allowlist(hosts.entries(), hook);
      case Reach.Asking asking -> new Network.Unrestricted(asking.named(), hook);
      case Reach.Unrestricted open -> new Network.Unrestricted(open.named(), hook);
    };
  }

  private record PermitHook(
      Permit permit, Role role, Credentials credentials, Consumer<String> refusals)
      implements Network.Hook {
    @Override
    public Optional<String> objection(String host, int port) {
      Verdict verdict = permit.connect(host, port);
      return verdict.effect() == Verdict.Effect.ALLOW
          ? Optional.empty()
          : Optional.of(verdict.reason());
    }

    @Override
    public boolean vouchesFor(String host, int port, InetAddress address) {
      // A harmless name can lead anywhere, so its private address needs a card of its own.
      boolean evident = host.equals("localhost") || InetAddresses.isInetAddress(host);
      return isApproved(permit.connect(host, port))
          && (evident
              || isApproved(permit.connectAt(host, InetAddresses.toAddrString(address), port)));
    }

    private static boolean isApproved(Verdict verdict) {
      return verdict.effect() == Verdict.Effect.ALLOW && verdict.isByPerson();
    }

    @Override
    public Optional<Interception> interception(String host, int port) {
      return credentials.of(role, host, port);
    }

    @Override
    public void refused(String host, int port, String reason) {
      permit.refused(host, port, reason);
      refusals.accept("No connection to " + host + ":" + port + ": " + reason);
    }
  }
}
