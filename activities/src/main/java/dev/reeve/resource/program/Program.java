package dev.reeve.resource.program;

import dev.reeve.sandbox.Mount;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A CLI on this machine.
 *
 * @param executable the real path of its native binary, which needs no Node
 */
public record Program(Cli cli, Path executable, Source source) {
  /** Where it was found. */
  public enum Source {
    REEVE,
    PATH
  }

  /** What a jail must be shown to run it, each at its own path. */
  public List<Mount> mounts() {
    // Codex looks for its helper programs beside the manifest of its package.
    Path manifest = executable.resolveSibling("../codex-package.json").normalize();
    boolean inTree = cli == Cli.CODEX && Files.isRegularFile(manifest);
    return List.of(Mount.readOnly(inTree ? manifest.resolveSibling(".").normalize() : executable));
  }
}
