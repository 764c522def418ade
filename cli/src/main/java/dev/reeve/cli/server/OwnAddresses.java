package dev.reeve.cli.server;

import dev.reeve.record.host.Hosts;
import dev.reeve.sandbox.ControlPlane;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The three servers and every API process of the deployment, as they are now. */
final class OwnAddresses implements ControlPlane {
  private final Servers servers;
  private final Set<Integer> served;
  private volatile Supplier<List<Hosts.Listener>> apis = List::of;

  OwnAddresses(Servers servers, Set<Integer> served) {
    this.servers = servers;
    this.served = served;
  }

  /** If they cannot be read, the proxy refuses the connection that it asked about. */
  void include(Hosts hosts) {
    apis = hosts::listeners;
  }

  @Override
  public Set<Integer> ports() {
    Set<Integer> ports = new HashSet<>(servers.ports());
    ports.addAll(served);
    apis.get().forEach(api -> ports.add(api.port()));
    return ports;
  }

  @Override
  public boolean isAt(InetAddress address, int asked) {
    return servers.hostsOn(asked).stream().anyMatch(host -> names(host, address))
        || apis.get().stream()
            .filter(api -> api.port() == asked)
            .flatMap(api -> api.addresses().stream())
            .anyMatch(host -> names(host, address));
  }

  private static boolean names(String host, InetAddress address) {
    try {
      return List.of(InetAddress.getAllByName(host)).contains(address);
    } catch (UnknownHostException _) {
      return false;
    }
  }
}
