package dev.reeve.agent.context;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.reeve.base.config.Config;
import dev.reeve.govern.policy.Policy;
import dev.reeve.record.action.Action;
import dev.reeve.record.action.Reach;
import dev.reeve.record.action.Verdict;
import dev.reeve.resource.brain.Role;
import dev.reeve.resource.brain.Roles;
import dev.reeve.resource.project.Workplace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FocusTest {
  private final List<String> notices = new ArrayList<>();
  @TempDir Path brain;
  @TempDir Path workspace;

  @BeforeEach
  void writeSkills() throws IOException {
    write(brain.resolve("skills/release"), "Cuts a release.");
    write(brain.resolve("skills/triage"), "Sorts bugs.");
    write(workspace.resolve(".claude/skills/lint"), "Lints.");
  }

  @Test
  void theBrainsSkillsAreListedByTheirPathsInTheJail() {
    assertThat(prompt(Roles.in(brain, "profile: guarded")))
        .endsWith(
            """
            # The brain's skills

            When one fits the task, read its file first.

            - release (/app/brain/skills/release/SKILL.md): Cuts a release.
            - triage (/app/brain/skills/triage/SKILL.md): Sorts bugs.

            # The workspace's skills

            When one fits the task, read its file first.

            - lint (.claude/skills/lint/SKILL.md): Lints.\
            """);
    assertThat(notices).isEmpty();
  }

  @Test
  void aFocusPicksSkillsFromBeyondTheCatalogsLimit() throws IOException {
    for (int skill = 0; skill < 60; skill++) {
      write(brain.resolve("skills/a" + skill), "Filler.");
    }
    Role role = Roles.in(brain, "focus: [read_file, tri*]");

    assertThat(prompt(role)).contains("Sorts bugs.").doesNotContain("Filler", "release", "Lints");
    assertThat(notices).isEmpty();
    assertThat(Skills.hidden(role, workplace()))
        .hasSize(61)
        .doesNotContain(brain.resolve("skills/triage"));
  }

  @Test
  void aRoleThatCannotReadIsGivenTheSkillsInItsFocus() {
    assertThat(prompt(Roles.in(brain, "focus: [triage]"))).contains("The body of triage.");
    assertThat(prompt(Roles.in(brain, "tools: []"))).isEqualTo("Work.");
  }

  @Test
  void theGateRefusesWhatIsOutOfFocusWhateverARuleSays() throws InterruptedException {
    Role role =
        Roles.with(
            "profile: autonomous",
            "mcp: [tracker, wiki]",
            "focus: [read_file, triage, mcp__tracker__get_*]",
            "rules: [{ tool: '*', effect: allow }]");

    assertThat(role.tools()).containsExactly("read_file");
    assertThat(role.mcp()).containsExactly("tracker");
    for (Action allowed : List.of(call("get_issue"), read("triage/SKILL.md"))) {
      assertThat(judge(role, allowed).effect()).isEqualTo(Verdict.Effect.ALLOW);
    }
    for (Action refused :
        List.of(
            call("delete_issue"),
            read("release/SKILL.md"),
            new Action.Command("shell", workspace, "ls", new Reach.None()))) {
      assertThat(judge(role, refused).effect()).isEqualTo(Verdict.Effect.DENY);
      assertThat(judge(role, refused).reason()).contains("\"focus\"");
    }
  }

  @Test
  void twoFocusesLeaveWhatIsInBoth() {
    var both = Roles.with("focus: [re*, shell]").focus().and(Roles.with("focus: ['*e']").focus());

    assertThat(List.of("read_file", "release", "shell", "triage"))
        .filteredOn(both::includes)
        .containsExactly("read_file", "release");
  }

  @Test
  void aFocusThatCannotMeanWhatItSaysIsRefused() {
    assertThatThrownBy(() -> Roles.with("tools: [read_file]", "focus: [shell]"))
        .hasMessageContaining("test.md:3")
        .hasMessageContaining("leaves out shell");
    assertThatThrownBy(() -> Roles.with("mcp: [wiki]", "focus: [mcp__wiki]"))
        .hasMessageContaining("mcp__<server>__*");
    assertThatThrownBy(() -> Roles.with("focus: [shell read_file]"))
        .hasMessageContaining("one tool or skill");
    assertThatThrownBy(() -> Roles.with("focus:")).hasMessageContaining("test.md:2");
  }

  private static Verdict judge(Role role, Action action) throws InterruptedException {
    return new Policy(new Config.Policy(null, Config.Uncertainty.DENY, Duration.ofSeconds(1)))
        .judge(new Policy.Subject("owner", role, () -> "", List.of(), (_, _) -> ""), action);
  }

  private static Action call(String tool) {
    return new Action.McpCall("mcp__tracker__" + tool, "tracker", "tracker.example", tool, "{}");
  }

  private Action read(String path) {
    return new Action.FileRead("read_file", workspace, Path.of("/app/brain/skills", path));
  }

  private static void write(Path folder, String description) throws IOException {
    Files.writeString(
        Files.createDirectories(folder).resolve("SKILL.md"),
        "---\ndescription: %s\n---\nThe body of %s.".formatted(description, folder.getFileName()));
  }

  private String prompt(Role role) {
    return SystemPrompt.of(role, workplace(), notices::add);
  }

  private Workplace workplace() {
    return new Workplace("owner", null, workspace, workspace, workspace, workspace, workspace);
  }
}
