package dev.reeve.channel.telegram.mtproto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The real TDLib, in a process whose network namespace reaches nothing. */
public final class OfflineTdlib {
  private OfflineTdlib() {}

  /** The answers of one client to these requests, in order. */
  static List<JsonNode> ask(List<ObjectNode> requests, Path scratch)
      throws IOException, InterruptedException {
    Path input =
        Files.write(
            scratch.resolve("requests"), requests.stream().map(ObjectNode::toString).toList());
    Path output = scratch.resolve("answers");
    Path library =
        Path.of(requireNonNull(System.getenv("REEVE_TEST_PEERS"), "REEVE_TEST_PEERS"))
            .resolve("@prebuilt-tdlib/linux-x64-glibc/libtdjson.so");
    Process process =
        new ProcessBuilder(
                "unshare",
                "--map-root-user",
                "--net",
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                OfflineTdlib.class.getName(),
                library.toString(),
                input.toString(),
                output.toString())
            .redirectErrorStream(true)
            .start();
    String printed = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(printed).isZero();
    return Files.readAllLines(output).stream().map(Json.MAPPER::readTree).toList();
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    if (Files.readAllLines(Path.of("/proc/net/route")).size() > 1) {
      throw new IllegalStateException("TDLib must have no network");
    }
    List<String> answers = new ArrayList<>();
    var client = new TdClient(new NativeTdJson(arguments[0]));
    try (client) {
      for (String request : Files.readAllLines(Path.of(arguments[1]))) {
        answers.add(client.attempt((ObjectNode) Json.MAPPER.readTree(request)).toString());
      }
    }
    if (!client.awaitClosed()) {
      throw new IllegalStateException("The client did not close");
    }
    Files.write(Path.of(arguments[2]), answers);
  }
}
