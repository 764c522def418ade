package dev.reeve.resource.project;

import static dev.reeve.record.Stores.DATABASE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProjectsTest {
  @TempDir Path root;
  private Projects projects;

  @BeforeEach
  void guardAHome() {
    projects =
        new Projects(
            DATABASE,
            new WorkspaceGuard(
                Map.of("Reeve's home", root.resolve("state/reeve")), root.resolve("users/me")),
            Optional::empty,
            () -> false);
  }

  @Test
  void aDirectoryIsOneProjectByAnyOfItsPathsAndNamesDoNotCollide() throws IOException {
    Project first = projects.register(directory("a/my shop"), null);
    Path link = Files.createSymbolicLink(root.resolve("link"), root.resolve("a/my shop"));

    assertThat(projects.register(link.toString(), null)).isEqualTo(first);
    assertThat(first.name()).isEqualTo("my-shop");
    assertThat(projects.register(directory("b/my shop"), null).name()).isEqualTo("my-shop-2");
    assertThatThrownBy(() -> projects.register(directory("c"), "my-shop"))
        .hasMessageContaining("already named");
  }

  @Test
  void whatGovernsAnAgentIsNoWorkspace() {
    assertThatThrownBy(() -> projects.register(directory("state"), null))
        .hasMessageContaining("holds Reeve's home");
    assertThatThrownBy(() -> projects.register(directory("state/reeve/brain"), null))
        .hasMessageContaining("is inside Reeve's home");
    assertThatThrownBy(() -> projects.register(directory("users/me"), null))
        .hasMessageContaining("whole home directory");
    assertThatThrownBy(() -> projects.register("relative", null))
        .hasMessageContaining("absolute path");
  }

  @Test
  void aProjectThatWasReplacedByALinkIsRefused() throws IOException {
    Project project = projects.register(directory("swapped"), null);
    Files.delete(root.resolve("swapped"));
    Files.createSymbolicLink(root.resolve("swapped"), Path.of(directory("users/me/.ssh")));

    assertThatThrownBy(() -> projects.usable(project.name()))
        .hasMessageContaining("has become a link");
  }

  private String directory(String path) throws IOException {
    return Files.createDirectories(root.resolve(path)).toString();
  }
}
