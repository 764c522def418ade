package dev.reeve.resource.brain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.git.Git;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BrainTest {
  private static final Path GIT = Path.of("git");

  private Path directory;
  private Brain brain;

  @BeforeEach
  void openBrain(@TempDir Path home) {
    directory = home.resolve("my brain");
    brain = new Brain(directory, Roles.CONFIG);
  }

  @Test
  void preparingCommitsAGuardedDefaultRoleBesideTheOperatorsOwn() throws IOException {
    write("mine", "Mine.");
    brain.prepare(GIT);

    assertThat(brain.roleNames()).containsExactly("default", "mine");
    assertThat(brain.role("default").profile()).isEqualTo(Role.Profile.GUARDED);
    assertThat(brain.role("default").runtime()).isNull();
    Git git = new Git(GIT, directory);
    assertThat(git.run("ls-files").lines())
        .containsExactly("roles/default.md", "roles/mine.md", "runners/example.sh");
    assertThat(git.run("status", "--porcelain", "--branch")).isEqualTo("## main\n");
  }

  @Test
  void preparingAgainOverwritesNothingAndRunsNoGit() throws IOException {
    brain.prepare(GIT);
    write("default", "Edited.");

    brain.prepare(Path.of("/nonexistent/git"));

    assertThat(brain.role("default").prompt()).isEqualTo("Edited.");
  }

  @Test
  void aFailedStartAndRivalStartsStillEndInOneCommit() throws IOException {
    assertThatThrownBy(() -> brain.prepare(Path.of("false"))).isInstanceOf(Failure.class);

    Stream.generate(
            () -> CompletableFuture.runAsync(() -> brain.prepare(GIT), Thread::startVirtualThread))
        .limit(3)
        .toList()
        .forEach(CompletableFuture::join);

    assertThat(new Git(GIT, directory).run("log", "--format=%an")).isEqualTo("Reeve\n");
    try (Stream<Path> files = Files.list(directory)) {
      assertThat(files.map(directory::relativize).map(Path::toString))
          .containsExactlyInAnyOrder(".git", "roles", "runners", "memory", "knowledge");
    }
  }

  @Test
  void anEditAppliesAtOnceAndTheSameTextIsParsedOnce() throws IOException {
    write("coder", "One.");
    Role first = brain.role("coder");
    assertThat(brain.role("coder")).isSameAs(first);

    write("coder", "Two.");

    assertThat(brain.role("coder").prompt()).isEqualTo("Two.");
    assertThat(brain.parse("coder", first.source())).isSameAs(first);
  }

  @Test
  void anUnknownRoleGetsASuggestion() throws IOException {
    write("coder", "Code.");

    assertThatThrownBy(() -> brain.role("codr")).hasMessageEndingWith("Did you mean \"coder\"?");
  }

  @ParameterizedTest
  @ValueSource(strings = {"../outside", "/etc/passwd", "", "..", "a\0b", "missing"})
  void aNameLeadsNowhereButToARole(String name) throws IOException {
    write("../outside", "Not a role.");

    assertThatThrownBy(() -> brain.role(name))
        .isInstanceOfSatisfying(
            Failure.class, it -> assertThat(it.code()).isEqualTo("unknown_role"));
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(
        Files.createDirectories(directory.resolve("roles")).resolve(name + ".md"), text);
  }
}
