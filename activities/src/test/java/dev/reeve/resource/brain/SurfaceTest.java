package dev.reeve.resource.brain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.ConfigFile;
import dev.reeve.base.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SurfaceTest {
  @TempDir Path home;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "roles",
        "Roles/team",
        "./scenarios/",
        "constitution",
        "runners",
        "skills",
        "docker/",
        "a/docker",
        ".github",
        ".git",
        ".",
        "/etc",
        "memory/../roles",
        "NOTES.md",
        "file",
        "file/below",
        "link",
        "linked-to"
      })
  void startUpNamesAnEntryThatTheSurfaceCannotHold(String entry) throws IOException {
    Path brain = Files.createDirectories(home.resolve("brain"));
    Files.writeString(brain.resolve("file"), "");
    Files.createSymbolicLink(brain.resolve("link"), Files.createDirectory(brain.resolve("roles")));
    Files.createSymbolicLink(brain.resolve("roles/wide.md"), Path.of("../linked-to/wide.md"));

    assertThatThrownBy(() -> open("[memory, '" + entry + "']").surface().prepare())
        .isInstanceOf(Failure.class)
        .hasMessageContaining('"' + entry + '"');
  }

  @Test
  void onlyALiveRoleOnTheRunningCheckoutWritesTheSurface() throws IOException {
    Brain brain = open("[notes/team/, notes/team/sub]");
    Role live = brain.parse("live", "Work.");

    assertThat(brain.surface().entries()).containsExactly("notes/team");
    assertThat(brain.isWritable(live, "notes/team/a.md")).isTrue();
    assertThat(brain.isWritable(live, "notes/teams")).isFalse();
    assertThat(brain.isWritable(live.in(home, Rung.LIVE, ""), "notes/team")).isFalse();
    assertThat(brain.isWritable(Roles.in(brain.directory(), "rung: propose"), "notes/team"))
        .isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "LIVE,PROPOSE,PROPOSE",
    "PROPOSE,LIVE,ISOLATED",
    "ISOLATED,LIVE,ISOLATED",
    "ISOLATED,PROPOSE,ISOLATED"
  })
  void aChildGainsNoWayIntoTheBrain(Rung parent, Rung child, Rung effective) {
    assertThat(child.under(parent)).isEqualTo(effective);
  }

  private Brain open(String surface) throws IOException {
    Path settings =
        Files.writeString(home.resolve("reeve.yaml"), "brain: { push-surface: " + surface + " }");
    return new Brain(home.resolve("brain"), ConfigFile.load(settings));
  }
}
