package dev.reeve.sandbox;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which addresses, if any, one connection of a jail may go to. */
record EgressRules(
    HostList hosts,
    boolean anyPublic,
    Network.Hook hook,
    ControlPlane ownPorts,
    Resolver resolver) {
  private static final Logger LOG = LoggerFactory.getLogger(EgressRules.class);
  private static final Pattern NUMERIC = Pattern.compile("(.*\\.)?(\\d+|0x[0-9a-f]*)|.*:.*");
  private static final Pattern USUAL_NUMERIC =
      Pattern.compile("((0|[1-9]\\d{0,2})\\.){3}(0|[1-9]\\d{0,2})|.*:.*");

  /** Looks a name up. */
  interface Resolver {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  /**
   * A forwarded port arrives as 127.0.0.1 whatever the client wrote. If its secrets are listed
   * under localhost, it is judged and carried as that.
   */
  Endpoint meant(Endpoint asked) {
    return asked.host().equals("127.0.0.1")
            && hook.interception(asked.host(), asked.port()).isEmpty()
            && hook.interception("localhost", asked.port()).isPresent()
        ? new Endpoint("localhost", asked.port())
        : asked;
  }

  /** The caller connects to these addresses, and never looks the name up again. */
  List<InetAddress> admit(Endpoint target) throws Refusal {
    Refusal refusal;
    try {
      return check(target);
    } catch (Refusal e) {
      refusal = e;
    } catch (UnknownHostException _) {
      refusal = Refusal.unreachable("the name does not resolve");
    } catch (IOException | RuntimeException e) {
      LOG.warn("Could not judge a connection to {}, so it is refused", target, e);
      refusal = Refusal.forbidden("it could not be judged");
    }
    report(target, refusal);
    throw refusal;
  }

  void report(Endpoint target, Refusal refusal) {
    try {
      hook.refused(target.host(), target.port(), refusal.getMessage());
    } catch (RuntimeException e) {
      LOG.warn("Could not report a refused connection to {}", target, e);
    }
  }

  private List<InetAddress> check(Endpoint target) throws Refusal, IOException {
    // What is refused whatever the answer is not put to policy, or to a person.
    Optional<InetAddress> literal = literal(target.host());
    if (literal.isPresent()
        ? Addresses.isThisMachine(literal.get())
        : ("." + target.host()).endsWith(".localhost")) {
      refuseOwnPort(target);
    }
    Optional<String> objection = hook.objection(target.host(), target.port());
    if (objection.isPresent()) {
      throw Refusal.forbidden(objection.get());
    }
    // Before the look-up, since a name can itself carry data out.
    if (!anyPublic && !hosts.matches(target)) {
      throw Refusal.forbidden("the host is not on the role's network list");
    }
    List<InetAddress> admitted = new ArrayList<>();
    List<InetAddress> addresses =
        literal.isPresent() ? List.of(literal.get()) : List.of(resolver.resolve(target.host()));
    for (InetAddress address : addresses) {
      boolean local = Addresses.isThisMachine(address);
      if (local) {
        refuseOwnPort(target);
      } else if (ownPorts.isAt(address, target.port())) {
        throw Refusal.forbidden("that port is Reeve's own");
      }
      if (hosts.names(target) || (!local && Addresses.isPublic(address))) {
        admitted.add(address);
      }
    }
    if (admitted.isEmpty() && hook.vouchesFor(target.host(), target.port(), addresses.getFirst())) {
      // A server on localhost may listen on either family's loopback.
      return addresses.stream().allMatch(InetAddress::isLoopbackAddress)
          ? addresses
          : List.of(addresses.getFirst());
    }
    if (admitted.isEmpty()) {
      throw Refusal.forbidden(
          "its address is private or local, and the role's network list does not name the host");
    }
    return admitted;
  }

  private void refuseOwnPort(Endpoint target) throws Refusal {
    if (ownPorts.ports().contains(target.port())) {
      throw Refusal.forbidden("that port is Reeve's own");
    }
  }

  private static Optional<InetAddress> literal(String host) throws Refusal {
    if (!NUMERIC.matcher(host).matches()) {
      return Optional.empty();
    }
    try {
      InetAddress address = InetAddress.ofLiteral(host);
      boolean mapped = host.contains(":") && address.getAddress().length == 4;
      // Another spelling of an address would slip past a rule about it.
      if (USUAL_NUMERIC.matcher(host).matches() && !mapped) {
        return Optional.of(address);
      }
    } catch (IllegalArgumentException _) {
      // Refused below, like the other odd spellings.
    }
    throw Refusal.forbidden("the address is not written in its usual form");
  }
}
