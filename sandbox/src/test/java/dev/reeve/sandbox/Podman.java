package dev.reeve.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real Podman of this JVM's own, and of its workers, with an image that is built here. */
final class Podman {
  static final String IMAGE = "localhost/test";
  static final String PROPERTY = "reeve.test.podman";
  static final ContainerSettings PLAIN =
      new ContainerSettings(List.of("docker", "podman"), IMAGE, null, null, true, null, null);

  private Podman() {}

  /** A PATH with no other engine. */
  static synchronized String path() throws IOException {
    if (System.getProperty(PROPERTY) == null) {
      String directory = Files.createTempDirectory("podman").toString();
      Runtime.getRuntime().addShutdownHook(new Thread(() -> run("rm", "-rf", directory)));
      run("src/test/resources/podman.sh", directory);
      System.setProperty(PROPERTY, Path.of(directory, "bin").toString());
    }
    return System.getProperty(PROPERTY);
  }

  /** The commands of all its containers, the stopped ones too. */
  static String commands() throws IOException {
    return run(path() + "/podman", "ps", "--all", "--no-trunc", "--format", "{{.Command}}");
  }

  private static String run(String... line) {
    try {
      Process process = new ProcessBuilder(line).redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.waitFor()).as(output).isZero();
      return output;
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
