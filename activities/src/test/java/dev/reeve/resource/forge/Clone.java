package dev.reeve.resource.forge;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.base.config.Config;
import dev.reeve.base.http.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A user with a fresh home, and their clone of a bare repository at {@code ../origin.git}. */
final class Clone implements AutoCloseable {
  private static final Path BIN =
      Path.of(Objects.requireNonNull(System.getenv("REEVE_TOOLS"), "REEVE_TOOLS"), "bin");

  final Path root;
  final Map<String, String> environment = new HashMap<>();
  final Map<String, Config.Forge> configured = new HashMap<>();
  private final Http http = new Http(Map.of());
  private final Forges forges =
      new Forges(new Forges.Host(BIN.resolve("git"), environment), configured, http);

  Clone(Path root) throws IOException, InterruptedException {
    this.root = root;
    Files.createDirectories(root.resolve("work"));
    // A gh of the machine's own is never asked.
    Path gh = Files.createDirectories(root.resolve("bin")).resolve("gh");
    assertThat(Files.writeString(gh, "#!/bin/sh\ncat ~/gh-\"$4\"\n").toFile().setExecutable(true))
        .isTrue();
    environment.put("HOME", root.toString());
    environment.put("PATH", gh.getParent() + ":" + BIN + ":/usr/bin:/bin");
    environment.put("GIT_CONFIG_NOSYSTEM", "1");
    run(
        """
        git config --global user.name Tester; git config --global user.email tester@example.org
        git init -q --bare -b main ../origin.git; git init -q -b main
        echo one > a.txt; git add .; git commit -qm first
        git remote add origin ../origin.git; git push -q origin main
        """);
  }

  String run(String script) throws IOException, InterruptedException {
    return new String(bytes(script), UTF_8).strip();
  }

  Remote remote() throws InterruptedException {
    return forges.remote(root.resolve("work"), root.resolve("mirrors"), "0".repeat(40));
  }

  Forge forge() throws InterruptedException {
    return forges.of(remote());
  }

  /** Brings HEAD into the mirror, and tells it against main. */
  String changes() throws IOException, InterruptedException {
    Remote remote = remote();
    String base = remote.fetch("main", remote.branches(List.of()).tips().get("main"));
    remote
        .mirror()
        .receive(bytes("echo HEAD | git --no-replace-objects pack-objects -q --revs --stdout"));
    return Changes.between(remote.mirror(), base, run("git rev-parse HEAD"), Instant.EPOCH);
  }

  void push(String branch) throws IOException, InterruptedException {
    var _ = changes();
    Remote remote = remote();
    remote.push(run("git rev-parse HEAD"), branch, remote.branches(List.of(branch)));
  }

  @Override
  public void close() {
    http.close();
  }

  private byte[] bytes(String script) throws IOException, InterruptedException {
    var builder =
        new ProcessBuilder("/bin/bash", "-ec", script).directory(root.resolve("work").toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process = builder.start();
    byte[] output = process.getInputStream().readAllBytes();
    String errors = new String(process.getErrorStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(errors).isZero();
    return output;
  }
}
