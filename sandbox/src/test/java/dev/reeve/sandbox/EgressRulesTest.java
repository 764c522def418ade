package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only judges. Names are resolved by the test, and nothing is connected to. */
@Execution(ExecutionMode.SAME_THREAD)
class EgressRulesTest {
  private static final int OWN_PORT = 7420;
  private static final String PUBLIC = "93.184.216.34";

  private final List<String> lookedUp = new ArrayList<>();
  private final List<String> asked = new ArrayList<>();

  @Test
  void theControlPlaneOnAnotherMachineIsRefusedThoughItsHostIsNamed() throws Refusal {
    InetAddress server = InetAddress.ofLiteral("192.0.2.7");
    var plane =
        new ControlPlane() {
          @Override
          public Set<Integer> ports() {
            return Set.of();
          }

          @Override
          public boolean isAt(InetAddress address, int port) {
            return address.equals(server) && port == OWN_PORT;
          }
        };
    var rules =
        new EgressRules(
            new HostList(List.of("api.corp.test")),
            false,
            (_, _) -> Optional.empty(),
            plane,
            _ -> new InetAddress[] {server});

    assertThatThrownBy(() -> admit(rules, "api.corp.test:" + OWN_PORT))
        .hasMessageContaining("Reeve's own");
    assertThat(admit(rules, "api.corp.test:80")).containsExactly(server);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "0.0.0.0",
        "10.1.2.3",
        "100.64.0.1",
        "100.127.255.255",
        "127.8.8.8",
        "169.254.1.1",
        "172.16.0.1",
        "172.31.255.255",
        "192.168.1.1",
        "198.18.0.1",
        "224.0.0.1",
        "255.255.255.255",
        "::",
        "::1",
        "::ffff:10.0.0.1",
        "::10.0.0.1",
        "64:ff9b::10.0.0.1",
        "2002:a00:1::",
        "2001::1",
        "fd00::1",
        "fe80::1",
        "fec0::1",
        "ff02::1"
      })
  void aPrivateAddressNeedsItsHostToBeNamed(String address) throws Refusal {
    assertThatThrownBy(() -> admit(rules(true, "*.corp.test", address), "db.corp.test:80"))
        .hasMessageContaining("private or local");
    assertThat(admit(rules(false, "db.corp.test", address), "DB.corp.test.:80"))
        .containsExactly(InetAddress.ofLiteral(address));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {PUBLIC, "100.128.0.1", "172.32.0.1", "2606:2800::1", "64:ff9b::" + PUBLIC})
  void aPublicAddressIsOpenEvenOnAPortNumberThatReeveUses(String address) throws Refusal {
    assertThat(admit(rules(true, "other.test", address), "a.test:" + OWN_PORT)).hasSize(1);
  }

  @Test
  void aNameIsResolvedOnceAndOnlyItsPublicAddressesAreUsed() throws Refusal {
    assertThat(admit(rules(false, "*.a.test:443", "10.0.0.1", PUBLIC), "x.y.a.test:443"))
        .containsExactly(InetAddress.ofLiteral(PUBLIC));
    assertThat(lookedUp).containsExactly("x.y.a.test");
  }

  @Test
  void aConnectionPastTheLimitWaitsForAFreeSlot(@TempDir Path directory) throws Exception {
    List<String> asked = new CopyOnWriteArrayList<>();
    Network.Hook hook =
        (host, _) -> {
          asked.add(host);
          return Optional.empty();
        };
    var address = UnixDomainSocketAddress.of(directory.resolve("s"));
    var rules =
        new EgressRules(new HostList(List.of()), false, hook, Set::of, _ -> new InetAddress[0]);
    List<SocketChannel> idle = new ArrayList<>();
    try (var _ = EgressProxy.listen(address.getPath(), rules)) {
      for (int i = 0; i < EgressProxy.MAX_CONNECTIONS; i++) {
        idle.add(SocketChannel.open(address));
      }
      try (var late = SocketChannel.open(address)) {
        Channels.newOutputStream(late).write("CONNECT a.test:1 HTTP/1.1\r\n\r\n".getBytes(UTF_8));
        await().during(Duration.ofMillis(200)).until(asked::isEmpty);
        idle.getFirst().close();

        assertThat(Worker.firstLine(Channels.newInputStream(late))).contains("403");
      }
    } finally {
      for (SocketChannel channel : idle) {
        channel.close();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.test:443", "xa.test:443", "x.a.test:80", "x.a.test.other.test:443"})
  void anUnlistedNameIsNotEvenResolved(String target) {
    assertThatThrownBy(() -> admit(rules(false, "*.a.test:443", PUBLIC), target))
        .hasMessageContaining("not on the role's network list");
    assertThat(lookedUp).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1", "127.9.9.9", "0.0.0.0", "::", "::1", "::ffff:127.0.0.1"})
  void reevesPortsAreClosedEvenToANamedHost(String address) {
    assertThatThrownBy(() -> admit(rules(true, "me.test", address), "me.test:" + OWN_PORT))
        .hasMessageContaining("Reeve's own");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2130706433",
        "0x7f000001",
        "0x7f.1",
        "127.1",
        "0177.0.0.1",
        "1.2.3.256",
        "[::ffff:7f00:1]"
      })
  void anOddlySpeltAddressIsRefused(String host) {
    assertThatThrownBy(() -> admit(rules(true, "a.test", PUBLIC), host + ":80"))
        .hasMessageContaining("usual form");
    assertThat(asked).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"localhost", "a.localhost", "127.0.0.1", "127.9.9.9", "0.0.0.0", "[::1]"})
  void nobodyIsAskedAboutReevesPortsOnLoopback(String host) {
    assertThatThrownBy(() -> admit(rules(true, host), host + ":" + OWN_PORT))
        .hasMessageContaining("Reeve's own");
    assertThat(asked).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"fd00::1", "[fd00::1]", "[fd00::1]:80"})
  void anIpv6AddressCanBeNamed(String entry) throws Refusal {
    assertThat(admit(rules(false, entry), "[FD00::1]:80")).hasSize(1);
  }

  private EgressRules rules(boolean anyPublic, String entry, String... answers) {
    return new EgressRules(
        new HostList(List.of(entry)),
        anyPublic,
        (host, _) -> {
          asked.add(host);
          return Optional.empty();
        },
        () -> Set.of(OWN_PORT),
        host -> {
          lookedUp.add(host);
          return Stream.of(answers).map(InetAddress::ofLiteral).toArray(InetAddress[]::new);
        });
  }

  private static List<InetAddress> admit(EgressRules rules, String target) throws Refusal {
    return rules.admit(Endpoint.parse(target, 0).orElseThrow());
  }
}
