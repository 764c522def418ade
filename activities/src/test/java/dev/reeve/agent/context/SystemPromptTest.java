package dev.reeve.agent.context;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.resource.brain.Roles;
import dev.reeve.resource.project.Project;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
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
    assertThat(prompt()).contains("Use tabs.");
    Files.writeString(workspace.resolve("AGENTS.md"), "Keep the caf\u00e9 open.", ISO_8859_1);
    assertThat(prompt()).doesNotContain("AGENTS.md");

    assertThat(notices)
        .containsExactly(
            "Only the first 64 KiB of AGENTS.md were read.",
            "AGENTS.md was left out: it is not UTF-8 text.");
  }

  @Test
  void instructionsAreGivenOnceHoweverTheyWereSaved() throws IOException {
    write("AGENTS.md", "Use tabs.\nAlways.\n");
    write("CLAUDE.md", "\uFEFFUse tabs.\r\nAlways.");
    write(".claude/CLAUDE.md", "Run the tests.");

    assertThat(prompt()).containsOnlyOnce("Use tabs.").contains("Run the tests.");
  }

  @Test
  void aLinkDoesNotUnmaskAFile() throws IOException {
    Files.createSymbolicLink(workspace.resolve("CLAUDE.md"), write(".env", "KEY=the secret"));

    assertThat(prompt()).doesNotContain("the secret");
  }

  @Test
  void skillsAreListedWithoutTheirBodies() throws IOException {
    write(
        ".claude/skills/a/SKILL.md",
        "\uFEFF---\r\nname: 'release'\r\ndescription: >-\r\n  Cuts a\r\n  release.\r\n---\r\nBody");
    write(".claude/skills/b/SKILL.md", "---\ndescription: Use when: [it is unclosed");
    write(".agents/skills/c/SKILL.md", "\nNo front matter.\nBody");
    Files.createSymbolicLink(
        workspace.resolve(".agents/skills/a"), Path.of("../../.claude/skills/a"));
    Files.writeString(outside.resolve("SKILL.md"), "the secret");
    Files.createSymbolicLink(workspace.resolve(".agents/skills/d"), outside);

    assertThat(prompt())
        .endsWith(
            """
            - release (.claude/skills/a/SKILL.md): Cuts a release.
            - b (.claude/skills/b/SKILL.md): Use when: [it is unclosed
            - c (.agents/skills/c/SKILL.md): No front matter.\
            """);
    assertThat(notices).singleElement().asString().contains("outside the workspace");
  }

  @Test
  void theCatalogIsBounded() throws IOException {
    for (int skill = 0; skill < 60; skill++) {
      write(".claude/skills/s" + skill + "/SKILL.md", "x".repeat(20_000));
    }

    assertThat(prompt()).hasSizeLessThan(25_000);
    assertThat(notices).containsExactly("Only the first 50 of the workspace's skills are listed.");
  }

  @Test
  void instructionsComeFromTheWidestScopeToTheNarrowest() throws IOException {
    write(".git/HEAD", "");
    write("AGENTS.md", "For the repository.");
    write("apps/shop/web/admin/AGENTS.md", "For admin.");
    write("apps/shop/web/AGENTS.md", "\uFEFFFor the web.\r\n");
    write("apps/shop/web/admin/huge/AGENTS.md", "x".repeat(40_000));
    write("apps/shop/api/AGENTS.md", "For the API.");
    write("apps/shop/AGENTS.md", "For the shop.");
    write("apps/shop/node_modules/left-pad/AGENTS.md", "A stranger's.");
    write("apps/blog/AGENTS.md", "A neighbour's.");
    Files.writeString(outside.resolve("AGENTS.md"), "Behind a link.");
    Path shop = workspace.resolve("apps/shop");
    Files.createSymbolicLink(shop.resolve("linked"), outside);
    var project = new Project("shop", shop.toString(), Instant.EPOCH, null, false);

    String prompt =
        SystemPrompt.of(
            Roles.with("profile: guarded"),
            new Workplace("owner", project, shop, outside, outside, outside, outside),
            notices::add);

    assertThat(prompt)
        .containsSubsequence(
            "../../AGENTS.md",
            "For the repository.",
            "For the shop.",
            "within api/ alone",
            "For the API.",
            "For the web.",
            "For admin.",
            "- web/admin/huge/AGENTS.md")
        .doesNotContain("stranger", "neighbour", "Behind a link", "xxx");
    assertThat(notices).isEmpty();
  }

  private Path write(String path, String text) throws IOException {
    Files.createDirectories(workspace.resolve(path).getParent());
    return Files.writeString(workspace.resolve(path), text);
  }

  private String prompt() {
    return SystemPrompt.of(
        Roles.with("profile: guarded"),
        new Workplace("owner", null, workspace, outside, outside, outside, outside),
        notices::add);
  }
}
