package dev.reeve.resource.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.MoreFiles;
import dev.reeve.assembly.Resources;
import dev.reeve.assembly.Site;
import dev.reeve.base.config.ConfigFile;
import dev.reeve.sandbox.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProgramsTest {
  private static final Path PACKAGES = Path.of(System.getenv("REEVE_TEST_PEERS"));

  @TempDir Path root;
  private Resources resources;
  private Programs programs;

  @BeforeEach
  void openAHome() throws IOException {
    Path home = Files.createDirectories(root.resolve("home"));
    var site =
        new Site(
            home,
            home.resolve("brain"),
            home.resolve("sessions"),
            home.resolve("run"),
            Path.of(System.getenv("REEVE_TOOLS")),
            null,
            Map.of("HOME", root.toString(), "PATH", "relative:~/first:" + root + "/bin"),
            Set::of,
            String::new);
    resources = Resources.at(site, ConfigFile.load(home.resolve("reeve.yaml")));
    programs = resources.programs();
  }

  @AfterEach
  void close() throws IOException {
    resources.close();
    // JUnit would warn of each link that it removes.
    MoreFiles.deleteDirectoryContents(root);
  }

  @Test
  void eachUsualInstallationLeadsToTheRealBinaryWhichTellsItsVersion() throws Exception {
    link("bin/claude", binary(Cli.CLAUDE));

    Path wrapper = script("lib/node_modules/@openai/codex/bin/codex.js", "#!/usr/bin/env node");
    link("bin/codex", wrapper);
    linkPackage("lib/node_modules/@openai/codex/node_modules", Cli.CODEX);

    String store = "global/.pnpm/opencode-ai@1/node_modules";
    script(store + "/opencode-ai/bin/opencode.exe", "echo postinstall was not run");
    linkPackage(store, Cli.OPENCODE);
    link("global/node_modules/opencode-ai", root.resolve(store + "/opencode-ai"));
    script(
        "bin/opencode",
        "#!/bin/sh\nexec \"$basedir/../global/node_modules/opencode-ai/bin/opencode.exe\" \"$@\"");

    for (Cli cli : Cli.values()) {
      Program found = programs.require(cli);
      assertThat(found).isEqualTo(new Program(cli, binary(cli), Program.Source.PATH));
      assertThat(programs.version(found)).isEqualTo(cli.pinnedVersion());
    }
    assertThat(programs.require(Cli.CODEX).mounts())
        .containsExactly(Mount.readOnly(binary(Cli.CODEX).getParent().getParent()));
    assertThat(programs.require(Cli.CLAUDE).mounts())
        .containsExactly(Mount.readOnly(binary(Cli.CLAUDE)));
  }

  @Test
  void aLauncherThatLeadsNowhereIsNamedAndPassedOver() throws Exception {
    assertThatThrownBy(() -> programs.require(Cli.CLAUDE))
        .hasMessageContainingAll("Claude Code is not installed", "reeve harness install claude");

    Path shim = script("first/claude", "#!/bin/sh\nexec asdf exec claude");
    assertThatThrownBy(() -> programs.require(Cli.CLAUDE))
        .hasMessageContaining(shim + " is a launcher");

    link("bin/claude", binary(Cli.CLAUDE));
    assertThat(programs.require(Cli.CLAUDE).executable()).isEqualTo(binary(Cli.CLAUDE));
  }

  @Test
  void whatAnEarlierReleaseInstalledComesBeforeThePath() throws Exception {
    link("bin/claude", binary(Cli.CLAUDE));
    Path escaped = root.resolve("escaped");
    Path old =
        script(
            "home/harnesses/claude/2.0.0/node_modules/" + Cli.CLAUDE.platformPackage() + "/claude",
            "#!/bin/sh\ntouch " + escaped + " 2>&-\necho no such flag >&2\nexit 2");

    Program found = programs.require(Cli.CLAUDE);
    assertThat(found).isEqualTo(new Program(Cli.CLAUDE, old.toRealPath(), Program.Source.REEVE));
    assertThatThrownBy(() -> programs.version(found)).hasMessageContaining("no such flag");
    assertThat(escaped).doesNotExist();
  }

  private static Path binary(Cli cli) throws IOException {
    return PACKAGES.resolve(cli.platformPackage(), cli.binaryInPackage()).toRealPath();
  }

  private void linkPackage(String modules, Cli cli) throws IOException {
    link(modules + "/" + cli.platformPackage(), PACKAGES.resolve(cli.platformPackage()));
  }

  private void link(String name, Path target) throws IOException {
    Files.createDirectories(root.resolve(name).getParent());
    Files.createSymbolicLink(root.resolve(name), target);
  }

  private Path script(String name, String text) throws IOException {
    Path file = root.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text + "\n");
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
