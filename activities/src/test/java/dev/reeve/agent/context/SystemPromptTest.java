package dev.reeve.agent.context;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.resource.brain.Roles;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemPromptTest {
  private final List<String> notices = new ArrayList<>();
  @TempDir Path workspace;
  @TempDir Path outside;

  @Test
  void agentsMdMayLinkToAnotherFileOfTheWorkspace() throws IOException {
    Files.writeString(
        Files.createDirectory(workspace.resolve("docs")).resolve("rules.md"), "Use tabs.");
    Files.createSymbolicLink(workspace.resolve("AGENTS.md"), Path.of("docs/rules.md"));

    assertThat(prompt()).contains("Use tabs.");
    assertThat(notices).isEmpty();
  }

  @Test
  void aLinkOutOfTheWorkspaceIsNotFollowed() throws IOException {
    Files.createSymbolicLink(
        workspace.resolve("AGENTS.md"), Files.writeString(outside.resolve("token"), "the secret"));

    assertThat(prompt()).doesNotContain("the secret");
    assertThat(notices).singleElement().asString().contains("outside the workspace");
  }

  @Test
  void whatCannotBeReadWholeIsSaid() throws IOException {
    Files.writeString(workspace.resolve("AGENTS.md"), "x".repeat(70_000) + "the end");
    assertThat(prompt()).doesNotContain("the end");
    Files.writeString(workspace.resolve("AGENTS.md"), "Use tabs.", UTF_16);
    assertThat(prompt()).doesNotContain("AGENTS.md");

    assertThat(notices)
        .containsExactly(
            "Only the first 64 KiB of AGENTS.md were read.",
            "AGENTS.md was left out: it is not UTF-8 text.");
  }

  private String prompt() {
    return SystemPrompt.of(
        Roles.with("profile: guarded"),
        new Workplace("owner", null, workspace, outside, outside, outside, outside),
        notices::add);
  }
}
