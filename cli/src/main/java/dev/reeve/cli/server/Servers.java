package dev.reeve.cli.server;

import dev.reeve.base.config.Config;
import dev.reeve.stack.EmbeddedStack;
import dev.reeve.stack.Server;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL, Redis and Temporal: those that the configuration names, and embedded ones for the
 * rest.
 */
final class Servers implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile(":([0-9]{1,5})(?=[/,?]|$)");
  private static final Pattern HOST = Pattern.compile("(\\[[^]]+]|[^,:]+)(?::([0-9]{1,5}))?");
  private static final Set<Integer> USUAL_PORTS = Set.of(5432, 6379, 7233);

  private final Config.Servers named;
  private final @Nullable EmbeddedStack stack;

  Servers(Host host, Config.Servers named) {
    this.named = named;
    Set<Server> embedded = EnumSet.noneOf(Server.class);
    if (named.postgresUrl() == null) {
      embedded.add(Server.POSTGRES);
    }
    if (named.redisUrl() == null) {
      embedded.add(Server.REDIS);
    }
    if (named.temporalAddress() == null) {
      embedded.add(Server.TEMPORAL);
    }
    stack = embedded.isEmpty() ? null : EmbeddedStack.start(host.home(), host.tools(), embedded);
  }

  String postgresUrl() {
    return named.postgresUrl() != null ? named.postgresUrl() : embedded().postgresUrl();
  }

  String redisUrl() {
    return named.redisUrl() != null ? named.redisUrl() : embedded().redisUrl();
  }

  String temporalAddress() {
    return named.temporalAddress() != null ? named.temporalAddress() : embedded().temporalAddress();
  }

  @Nullable String temporalUi() {
    return named.temporalAddress() != null ? null : embedded().temporalUi();
  }

  /** The ports of all three. An address that names none has its server's usual one. */
  Set<Integer> ports() {
    Set<Integer> ports = new HashSet<>(stack == null ? Set.of() : stack.ports());
    Stream.of(named.postgresUrl(), named.redisUrl(), named.temporalAddress())
        .filter(Objects::nonNull)
        .forEach(address -> {
          ports.addAll(USUAL_PORTS);
          PORT.matcher(address)
              .results()
              .forEach(port -> ports.add(Integer.valueOf(port.group(1))));
        });
    return ports;
  }

  /** The hosts of the named servers that listen on this port. */
  List<String> hostsOn(int port) {
    List<String> hosts = new ArrayList<>();
    addHosts(named.postgresUrl(), 5432, port, hosts);
    addHosts(named.redisUrl(), 6379, port, hosts);
    addHosts(named.temporalAddress(), 7233, port, hosts);
    return hosts;
  }

  private static void addHosts(@Nullable String url, int usual, int port, List<String> hosts) {
    String authority = url == null ? "" : url.replaceFirst("^[\\w:]*//([^/?]*@)?([^/?]*).*", "$2");
    HOST.matcher(authority)
        .results()
        .filter(
            found -> port == (found.group(2) == null ? usual : Integer.parseInt(found.group(2))))
        .forEach(found -> hosts.add(found.group(1)));
  }

  private EmbeddedStack embedded() {
    return Objects.requireNonNull(stack);
  }

  @Override
  public void close() {
    if (stack != null) {
      stack.close();
    }
  }
}
