package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;

class ParsingPropertiesTest {
  private static final String REQUEST =
      "POST http://a.test:81/p?q HTTP/1.1\r\nHost: b\r\nProxy-Authorization: c\r\nX: y\r\n\r\n";

  @Property(seed = "1", tries = 2000)
  void aDamagedRequestIsRefusedOrForwardedWithOneCleanHost(
      @ForAll @IntRange(max = 74) int position, @ForAll byte replacement) throws IOException {
    byte[] bytes = REQUEST.getBytes(ISO_8859_1);
    bytes[position] = replacement;
    try {
      ProxyRequest request = ProxyRequest.read(new ByteArrayInputStream(bytes));
      assertThat(request.forwarded().split("\r\n"))
          .noneMatch(line -> line.contains("\r") || line.contains("\n") || line.contains("\0"))
          .filteredOn(line -> line.toLowerCase(Locale.ROOT).startsWith("host:"))
          .singleElement()
          .extracting(line -> Endpoint.parse(line.substring("Host: ".length()), 80))
          .isEqualTo(Optional.of(request.target()));
    } catch (Refusal refusal) {
      assertThat(refusal.status()).startsWith("400");
    }
  }

  @Property(seed = "2", tries = 100)
  void theBodyIsLeftUnreadAndProxyHeadersAreDropped(@ForAll byte[] body) throws Exception {
    var in =
        new ByteArrayInputStream((REQUEST + new String(body, ISO_8859_1)).getBytes(ISO_8859_1));

    assertThat(ProxyRequest.read(in).forwarded())
        .isEqualTo("POST /p?q HTTP/1.1\r\nHost: a.test:81\r\nConnection: close\r\nX: y\r\n\r\n");
    assertThat(in.readAllBytes()).isEqualTo(body);
  }

  @Test
  void anOversizedHeadIsRefused() {
    String request = REQUEST.replace("X: y", "X: " + "y".repeat(ProxyRequest.HEAD_LIMIT));

    assertThatThrownBy(() -> ProxyRequest.read(new ByteArrayInputStream(request.getBytes(UTF_8))))
        .hasMessageContaining("64 KiB");
  }

  @Property(seed = "3", tries = 2000)
  void anEndpointReadsBackAsItIsWritten(
      @ForAll @Chars({'a', 'F', '1', '0', '.', ':', '[', ']', '@'}) @StringLength(max = 8)
          String text) {
    Endpoint.parse(text, 80)
        .ifPresent(endpoint -> {
          assertThat(Endpoint.parse(endpoint.toString(), 1)).contains(endpoint);
          assertThat(endpoint.host()).doesNotContain("@", "[", "F");
        });
  }

  @Property(seed = "4", tries = 500)
  void aQuotedGitValueReadsBack(
      @ForAll @Chars({'a', ' ', '#', ';', '"', '\\', '=', '[', 'é'}) String value) {
    String quoted = '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    var settings =
        new GitSettings(
            "[other]\nhooksPath = no\r\n[Core \"x]\"]\r\n\t# hookspath = no\n\tHooksPath = "
                + quoted
                + " ; remark\n[core] hookspath=a b \n");

    assertThat(settings.values("core", "hooksPath")).containsExactly(value, "a b");
  }

  @Property(seed = "5", tries = 500)
  void aCaptureKeepsTheHeadAndTheTail(
      @ForAll @Size(max = 100) byte[] stream, @ForAll @IntRange(min = 1, max = 40) int limit)
      throws IOException {
    Capture capture = Capture.of(new ByteArrayInputStream(stream), limit);

    String all = new String(stream, ISO_8859_1);
    assertThat(capture.complete()).isEqualTo(stream.length <= limit);
    assertThat(new String(capture.bytes(), ISO_8859_1))
        .isEqualTo(
            capture.complete()
                ? all
                : all.substring(0, limit / 2) + all.substring(all.length() - limit + limit / 2));
  }
}
