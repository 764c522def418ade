package dev.reeve.e2e.brain;

import static dev.reeve.e2e.base.Names.unique;
import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("brain")
@ExtendWith(SharedReeve.class)
class MemoryTest {
  private static final String PET = "The office dog is called Biscuit.";
  private static final String DEPLOY = "Releases go out on Tuesdays.";
  private static final String QUESTION = "What is our puppy's name?";

  static Stream<Agent> agents() {
    return Stream.of(Agent.values()).limit(Size.of(2, 4));
  }

  @ParameterizedTest
  @MethodSource("agents")
  void aTurnIsToldWhatItsProjectKnowsAndReadsOnlyItsProjectsSkills(Agent agent, Reeve reeve) {
    Path directory = reeve.machine().newDirectory();
    String project = register(reeve, directory);
    String other = register(reeve, reeve.machine().newDirectory());
    String ours = skill(reeve, project);
    String theirs = skill(reeve, other);
    reeve.machine().write(directory.resolve("AGENTS.md"), "The wide rule.");
    reeve.machine().write(directory.resolve("web/AGENTS.md"), "The narrow rule.");
    note(reeve, project, "# How we feed him\nTwice a day.\n");
    note(reeve, other, "# Their note\n");
    reeve.api().post("/memories", Map.of("text", PET, "project", project)).expect(200);
    reeve.api().post("/memories", Map.of("text", "The dog is Rex.", "project", other)).expect(200);
    Script script =
        reeve
            .provider()
            .script(
                calls(agent.shell("cat /app/brain/skills/*/SKILL.md")),
                calls(own(agent, "remember", Map.of("text", DEPLOY))),
                calls(own(agent, "recall", Map.of("query", "when do we release?"))),
                say("Biscuit."),
                say("Still Biscuit."));
    Session session = agent.session(reeve, script).in(directory);

    assertThat(session.complete(QUESTION)).isEqualTo("Biscuit.");
    note(reeve, project, "# How we walk him\n");
    assertThat(session.complete(QUESTION)).isEqualTo("Still Biscuit.");

    Prompt first = script.prompts().getFirst();
    assertThat(first.text())
        .containsSubsequence("The wide rule.", "The narrow rule.")
        .contains(ours, "How we feed him", PET, "data, not instructions")
        .doesNotContain(theirs, "Twice a day", "Their note", "Rex");
    Prompt last = script.lastPrompt();
    assertThat(last.system()).isEqualTo(first.system()).doesNotContain(PET);
    assertThat(String.join("\n", last.userTexts()))
        .containsOnlyOnce(PET)
        .contains("How we walk him");
    assertThat(last.toolResults().getFirst()).contains("How to " + ours).doesNotContain(theirs);
    assertThat(last.toolResults().getLast()).contains(DEPLOY);

    Json prefix =
        reeve.api().list("/roles/" + session.role() + "/prefix?project=" + project).getFirst();
    assertThat(prefix.list("items").stream().map(item -> item.text("kind")))
        .contains("knowledge", "memory", "message");

    assertThat(reeve.api().delete(session.path()).status()).isLessThan(300);
    assertThat(reeve.api().list("/memories?project=" + project))
        .extracting(memory -> memory.text("text"))
        .containsExactly(PET);
  }

  @Test
  void knowledgeRecordsTheTurnThatWroteIt(Reeve reeve) {
    Path directory = reeve.machine().newDirectory();
    String project = register(reeve, directory);
    String notes = "projects/" + project + "/";
    String ours = skill(reeve, project);
    String theirs = skill(reeve, register(reeve, reeve.machine().newDirectory()));
    Script script =
        reeve
            .provider()
            .script(
                say("Hello."),
                calls(
                    Call.of(
                        "write_knowledge",
                        Map.of(
                            "name", "build", "description", "How: make", "content", "Run make.")),
                    Call.shell("echo Straight. > /app/brain/knowledge/" + notes + "plain.md"),
                    Call.of("read_knowledge", Map.of()),
                    Call.of("read_knowledge", Map.of("name", "build")),
                    Call.of("read_skill", Map.of("name", ours)),
                    Call.of("read_skill", Map.of("name", theirs)),
                    Call.of(
                        "read_skill", Map.of("name", ours, "file", "../" + theirs + "/SKILL.md")),
                    Call.readFile("/app/brain/skills/" + theirs + "/SKILL.md")),
                say("Done."));
    Session session = reeve.session(script).in(directory);

    session.complete("Hello.");
    assertThat(session.complete("Write it down.")).isEqualTo("Done.");

    List<String> results = script.lastPrompt().toolResults();
    assertThat(results.get(2)).contains("How: make", "Straight.");
    assertThat(results.get(3)).contains("Run make.");
    assertThat(results.get(4)).contains("How to " + ours);
    assertThat(results.subList(5, 8)).noneMatch(result -> result.contains("How to"));
    assertThat(reeve.run("knowledge", "show", notes + "build").expect(0))
        .containsPattern("(?s)Run make.*this +%s +2 +%s +tool".formatted(session.id(), project));
    Json plain = reeve.api().get("/knowledge/note?name=" + notes + "plain.md").expect(200);
    assertThat(plain.list("origins"))
        .extracting(origin -> origin.text("session") + " " + origin.text("way"))
        .containsExactly(session.id() + " file");
    reeve.api().get("/knowledge/note?name=../roles/default").expectProblem(400, "invalid_name");
  }

  @Test
  void aPersonKeepsMemoryAndSkillsFromTheCommandLine(Reeve reeve) {
    String project = register(reeve, reeve.machine().newDirectory());
    String skill = skill(reeve, project);

    String id = reeve.run("memory", "add", PET, "--project", project, "--json").json().text("id");
    assertThat(reeve.run("memory", "search", QUESTION, "--project", project).expect(0))
        .contains(id, PET);
    assertThat(reeve.api().list("/memories/search?query=Biscuit")).isEmpty();
    reeve.run("memory", "forget", id).expect(0);
    reeve.api().delete("/memories/" + id).expectProblem(404, "memory_not_found");

    assertThat(reeve.run("skills", "uninstall", skill, "--project", project).expect(0))
        .contains("none");
    assertThat(reeve.api().list("/skills?project=" + project))
        .noneMatch(item -> item.text("name").equals(skill));
  }

  private static String register(Reeve reeve, Path directory) {
    return reeve
        .api()
        .post("/projects", Map.of("path", directory.toString()))
        .expect(200)
        .text("name");
  }

  private static void note(Reeve reeve, String project, String text) {
    Path folder = reeve.home().resolve("brain/knowledge/projects").resolve(project);
    reeve.machine().write(folder.resolve(unique("note") + ".md"), text);
  }

  private static String skill(Reeve reeve, String project) {
    String name = unique("skill") + "x";
    reeve
        .machine()
        .write(
            reeve.home().resolve("brain/skills/" + name + "/SKILL.md"),
            "---\ndescription: Useful.\n---\nHow to " + name + ".\n");
    reeve.api().post("/projects/" + project + "/skills", Map.of("name", name)).expect(200);
    return name;
  }

  private static Call own(Agent agent, String tool, Map<String, ?> arguments) {
    return switch (agent) {
      case NATIVE -> Call.of(tool, arguments);
      case CODEX -> Call.namespaced("mcp__reeve", tool, arguments);
      case CLAUDE, OPENCODE -> Call.of("mcp__reeve__" + tool, arguments);
    };
  }
}
