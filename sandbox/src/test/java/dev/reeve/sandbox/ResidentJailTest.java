package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;

@Conformance
class ResidentJailTest {
  private static final HostService ECHO =
      exchange ->
          exchange.stream(200, Map.of())
              .write(
                  (exchange.target() + " " + new String(exchange.body(), UTF_8)).getBytes(UTF_8));

  @Parameter Kind kind;
  private Machine machine;

  @BeforeEach
  void setUp(@TempDir Path root) throws IOException {
    machine = new Machine(root, kind);
  }

  @Test
  void itReachesTheHostsServiceAndTheHostItsServer() throws Exception {
    String script =
        """
        curl -s -d "it's me" %s/path?query; echo
        printf 'HTTP/1.1 201 Made\\r\\nContent-Length: 2\\r\\n\\r\\nok' > answer
        socat -d -d TCP4-LISTEN:4000,bind=127.0.0.1,fork 'SYSTEM:cat answer; cat > /dev/null'
        """
            .formatted(ResidentJail.HOST_ORIGIN);
    try (ResidentJail jail = start(script)) {
      BufferedReader lines = lines(jail);
      assertThat(lines.readLine()).isEqualTo("/path?query it's me");
      assertThat(lines.lines().anyMatch(line -> line.contains("listening"))).isTrue();

      JailRequest.Reply reply = jail.request(new JailRequest(4000, "GET", "/", Map.of(), ""));

      try (InputStream body = reply.body()) {
        assertThat(reply.status()).isEqualTo(201);
        assertThat(body).hasContent("ok");
      }
      assertThatIOException()
          .isThrownBy(() -> jail.request(new JailRequest(4001, "GET", "/", Map.of(), "")));
    }
  }

  @Test
  void itNoLongerFitsOnceTheHostHasReplacedAMaskedFile() throws Exception {
    Path secret = Files.writeString(machine.workspace.resolve(".env"), "old");
    machine.hidden.add(secret);
    try (ResidentJail jail = start("echo up; read -r line; echo \"$line\"; read -r")) {
      BufferedReader lines = lines(jail);
      assertThat(lines.readLine()).isEqualTo("up");
      jail.stdin().write("heard\n".getBytes(UTF_8));
      assertThat(lines.readLine()).isEqualTo("heard");
      assertThat(jail.processes()).hasSize(2);
      assertThat(jail.fits(machine.spec("cli", ""))).isTrue();

      Files.move(
          Files.writeString(machine.workspace.resolve("draft"), "new"), secret, REPLACE_EXISTING);

      assertThat(jail.fits(machine.spec("cli", ""))).isFalse();
    }
  }

  private ResidentJail start(String script) throws InterruptedException {
    return machine.sandbox().startResident(machine.spec("cli", script), ECHO);
  }

  private static BufferedReader lines(ResidentJail jail) {
    return new BufferedReader(new InputStreamReader(jail.stdout(), UTF_8));
  }
}
