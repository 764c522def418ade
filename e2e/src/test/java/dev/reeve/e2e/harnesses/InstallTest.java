package dev.reeve.e2e.harnesses;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.NpmRegistry;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.SharedReeve;
import dev.reeve.resource.program.Cli;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class InstallTest {
  private static final String PACKAGE =
      "@anthropic-ai/claude-code-linux-"
          + (System.getProperty("os.arch").equals("aarch64") ? "arm64" : "x64");

  @Test
  void thePinnedVersionComesFromTheUsersRegistryOnceAndRunsNoScript() throws IOException {
    String pinned = Cli.CLAUDE.pinnedVersion();
    try (var reeve = new Reeve();
        var registry = new NpmRegistry()) {
      reeve
          .machine()
          .write(
              reeve.machine().userHome().resolve(".npmrc"),
              "registry=" + registry.url() + "\nupdate-notifier=false\n");

      Command.Exit unpublished = reeve.run("harness", "install", "claude");
      unpublished.expect(1);
      assertThat(unpublished.err()).contains("could not be installed", "404");

      registry.publishWithScript(PACKAGE, pinned, "claude", "#!/bin/sh\necho " + pinned + "\n");
      Json installed = reeve.run("harness", "install", "claude", "--json").json();
      assertThat(installed.text("version")).isEqualTo(pinned);
      assertThat(installed.text("source")).isEqualTo("reeve");
      assertThat(Path.of(installed.text("path")).resolveSibling("scripted")).doesNotExist();

      assertThat(reeve.run("doctor").out())
          .containsPattern("ok +harness claude +" + pinned + " at " + installed.text("path"));
      assertThat(registry.downloads()).hasSize(1);
    }
  }

  @Test
  void theServerListsEachCliAndNamesTheNearestForATypo(Reeve reeve) {
    assertThat(reeve.api().list("/harnesses"))
        .extracting(item -> item.text("name"))
        .containsExactly("claude", "codex", "opencode");
    assertThat(
            reeve.api().post("/harnesses/codx/install", "").expectProblem(404, "unknown_harness"))
        .contains("codex");
  }
}
