package dev.reeve.resource.oauth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The names are looked up in a table, and nothing is connected to. */
class AddressCheckTest {
  private static final Map<String, String> NAMES =
      Map.of(
          "public.test", "93.184.216.34",
          "login.test", "93.184.216.35",
          "inside.test", "10.0.0.5",
          "both.test", "93.184.216.34 10.0.0.5",
          "localhost", "127.0.0.1");

  private final AddressCheck check = new AddressCheck(AddressCheckTest::resolve);

  @ParameterizedTest
  @CsvSource({
    "https://public.test/mcp, https://login.test/token",
    "https://unknown.test/mcp, https://login.unknown.test/token",
    "https://mcp.internal/mcp, https://login.internal/token",
    "http://127.0.0.1:1/mcp, http://localhost:2/token",
    "http://127.0.0.1:1/mcp, https://login.test/token",
    "https://localhost/mcp, http://localhost:2/token",
    "https://inside.test/mcp, https://inside.test/token"
  })
  void admits(URI server, String learnt) {
    assertThat(check.admit(server, learnt)).hasToString(learnt);
  }

  @ParameterizedTest
  @CsvSource({
    "https://public.test/mcp, http://login.test/token, not HTTPS",
    "https://public.test/mcp, https://inside.test/token, not public",
    "https://public.test/mcp, https://both.test/token, not public",
    "https://public.test/mcp, https://localhost/token, not public",
    "https://public.test/mcp, https://[::1]/token, not public",
    "https://public.test/mcp, https://[::ffff:10.0.0.5]/token, not public",
    "https://public.test/mcp, https://wiki/token, not public",
    "https://public.test/mcp, https://wiki.Internal./token, not public",
    "https://public.test/mcp, https://app.localhost/token, not public",
    "https://public.test/mcp, https://0x7f000001/token, not public",
    "https://public.test/mcp, https://login.test:70000/token, not a plain HTTPS URL",
    "https://both.test/mcp, https://inside.test/token, not public",
    "https://unknown.test/mcp, https://inside.test/token, not public",
    "https://inside.test/mcp, http://inside.test/token, not HTTPS",
    "http://127.0.0.1:1/mcp, http://login.test/token, not HTTPS",
    "http://127.0.0.1:1/mcp, http://169.254.0.9/token, link-local",
    "https://public.test/mcp, https://user@login.test/token, not a plain HTTPS URL",
    "http://127.0.0.1:1/mcp, javascript:alert(1), not a plain HTTPS URL",
    "http://127.0.0.1:1/mcp, https://a b, not a URL"
  })
  void refuses(URI server, String learnt, String reason) {
    assertThatThrownBy(() -> check.admit(server, learnt)).hasMessageContaining(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "http://public.test/mcp, true",
    "http://both.test/mcp, true",
    "http://unknown.test/mcp, true",
    "https://public.test/mcp, false",
    "http://inside.test/mcp, false",
    "http://localhost/mcp, false"
  })
  void knowsAServerWhoseTokensWouldCrossTheInternetInClear(URI server, boolean open) {
    assertThat(check.isInTheOpen(server)).isEqualTo(open);
  }

  private static InetAddress[] resolve(String host) throws UnknownHostException {
    try {
      return Stream.of(NAMES.getOrDefault(host, host).split(" ", -1))
          .map(InetAddress::ofLiteral)
          .toArray(InetAddress[]::new);
    } catch (IllegalArgumentException _) {
      throw new UnknownHostException(host);
    }
  }
}
