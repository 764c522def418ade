package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class SkillsTest {
  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL)
  void aRoleIsOfferedAndAllowedOnlyTheSkillsAndToolsInItsFocus(Agent agent, Reeve reeve) {
    Path project = reeve.machine().newDirectory();
    skill(reeve, reeve.home().resolve("brain/skills/pruning"));
    skill(reeve, reeve.home().resolve("brain/skills/grafting"));
    skill(reeve, project.resolve(".agents/skills/sowing"));
    skill(reeve, project.resolve(".agents/skills/weeding"));
    skill(reeve, project.resolve(".claude/skills/mulching"));
    Script script =
        reeve
            .provider()
            .script(
                calls(agent.shell("cat /app/brain/skills/*/SKILL.md")),
                calls(agent.tracker("delete_issue", agent + " out of focus")),
                calls(agent.write(project.resolve("made.txt"), "made\n")),
                calls(agent.tracker("file_issue", agent + " in focus")),
                say("Done."));
    Session session =
        agent
            .session(
                reeve,
                script,
                "profile: autonomous",
                "focus: [shell, mcp__tracker__file_*, pruning, sowing, prunning]")
            .in(project);

    assertThat(session.complete("Go.")).isEqualTo("Done.");

    Prompt first = script.prompts().getFirst();
    assertThat(first.text())
        .contains("/app/brain/skills/pruning/SKILL.md", "About pruning.", "About sowing.")
        .doesNotContain("grafting", "weeding", "mulching", "How to do", "delete_issue");
    assertThat(first.tools())
        .noneMatch(tool -> tool.matches("(?i)(read|write|edit)(_file)?|skill"));
    assertThat(script.lastPrompt().toolResults().getFirst())
        .contains("How to do pruning.")
        .doesNotContain("grafting");
    assertThat(reeve.tracker().effects(agent + " out of focus")).isZero();
    assertThat(reeve.tracker().effects(agent + " in focus")).isOne();
    assertThat(project.resolve("made.txt")).doesNotExist();
    assertThat(session.texts("notice", "text")).singleElement().asString().contains("prunning");
  }

  private static void skill(Reeve reeve, Path folder) {
    reeve
        .machine()
        .write(
            folder.resolve("SKILL.md"),
            "---\nname: %1$s\ndescription: About %1$s.\n---\nHow to do %1$s.\n"
                .formatted(folder.getFileName()));
  }
}
