package dev.reeve.agent.build;

import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.agent.tool.Jails;
import dev.reeve.agent.tool.ToolContext;
import dev.reeve.base.config.Config;
import dev.reeve.govern.gate.Registries;
import dev.reeve.resource.brain.Roles;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Surveys in real jails, with Reeve's own npm and Maven. Nothing connects anywhere. */
class BuildsTest {
  private static final String PACKAGE = "{\"dependencies\": {\"a\": \"1\"}}";

  private Path root;
  private Path workspace;
  private Builds builds;

  @BeforeEach
  void start(@TempDir Path directory) throws IOException {
    root = directory.toRealPath();
    workspace = Files.createDirectory(root.resolve("my project"));
    Path home = Files.createDirectory(root.resolve("reeve"));
    Path tools = Path.of(Objects.requireNonNull(System.getenv("REEVE_TOOLS"), "REEVE_TOOLS"));
    var environment = Map.of("HOME", root.toString(), "PATH", "/usr/bin:/bin");
    var jails =
        new Jails(
            new Jails.Host(
                home, home.resolve("run"), home.resolve("brain"), tools, environment, Set::of),
            new Config.Jail(Duration.ofSeconds(30), List.of(), List.of(), Map.of()));
    builds = new Builds(jails, home.resolve("run/builds"), environment, Map.of());
  }

  @Test
  void theInstalledToolsTellTheirDefaults() throws IOException {
    write("web/package.json", PACKAGE);
    write("pom.xml", "<project/>");

    assertThat(registries().needed()).isTrue();
    assertThat(registries().endpoints()).hasSize(2).allMatch(endpoint -> endpoint.port() == 443);
  }

  @Test
  void anEditShowsInTheNextTurnButLinksAndInstalledPackagesNever() throws IOException {
    write("package.json", PACKAGE);
    write(".npmrc", "registry=https://first.example");
    write("node_modules/a/package.json", "{\"dependencies\": {\"b\": \"https://no.example/b\"}}");
    write("sub/package.json", PACKAGE);
    Files.createSymbolicLink(
        workspace.resolve("sub/.npmrc"),
        Files.writeString(root.resolve("outside"), "registry=https://outside.example"));
    assertThat(registries().endpoints()).containsExactly(endpoint("first.example"));

    write(".npmrc", "registry=https://second.example");
    write("pnpm-lock.yaml", "resolution: {tarball: https://me:pw@locked.example/a.tgz}");
    assertThat(registries().endpoints())
        .containsExactly(endpoint("second.example"), endpoint("locked.example"));
  }

  @Test
  void aWorkspaceWithoutAManifestStartsNoJail() throws IOException {
    write("src/main.c", "");

    assertThat(registries()).isEqualTo(Registries.NONE);
    assertThat(root.resolve("reeve")).isEmptyDirectory();
  }

  @Test
  void aJailThatCannotStartCostsOnlyTheCard() throws IOException {
    workspace = root;
    write("package.json", PACKAGE);

    assertThat(registries()).isEqualTo(Registries.NONE);
  }

  @Test
  void aProgramThatTheJailLacksIsNamed() throws Exception {
    write("requirements.txt", "-i https://pip.example\na");
    write("poetry.lock", "");

    assertThat(builds.diagnose(workspace).obstacles())
        .singleElement()
        .extracting(Diagnosis.Obstacle::explanation)
        .asString()
        .startsWith("The jail has no poetry");
  }

  private Registries registries() {
    Path own = root.resolve("reeve/session");
    var workplace = new Workplace("session/a", null, workspace, own, own, own, own);
    return builds.registries(new ToolContext(workplace, Roles.with("profile: guarded")));
  }

  private static Registries.Endpoint endpoint(String host) {
    return new Registries.Endpoint(host, 443);
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(workspace.resolve(path).getParent());
    Files.writeString(workspace.resolve(path), text);
  }
}
