package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("harnesses")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PrefixTest {
  @AutoClose private final Reeve reeve = new Reeve();

  @BeforeAll
  void start() throws IOException {
    Agent.installAll(reeve);
    // The server is there, but not at that path.
    Path file = reeve.home().resolve("reeve.yaml");
    String down = "  down: { url: \"%s/nothing\" }\n".formatted(reeve.provider().url());
    reeve.machine().write(file, Files.readString(file) + down);
    for (int n = 0; n < 12; n++) {
      reeve
          .machine()
          .write(
              reeve.home().resolve("brain/skills/skill-" + n + "/SKILL.md"),
              "---\nname: skill-%d\ndescription: %s\n---\nDo it.\n"
                  .formatted(n, "Für \"Ü\" 🙂. ".repeat(25)));
    }
    reeve.up();
  }

  @ParameterizedTest
  @EnumSource
  void theTotalIsWhatTheModelReceivesAndCostsNoCall(Agent agent) {
    Script script = reeve.provider().script(say("Hi."));
    Path project = reeve.machine().newDirectory();
    reeve.machine().write(project.resolve("AGENTS.md"), "Keep\tit short.\n");
    Session planned = agent.session(reeve, script).in(project);

    Json report = report(planned.role(), "?project=" + planned.project().orElseThrow());

    assertThat(script.prompts()).isEmpty();
    assertThat(reeve.home().resolve("sessions").resolve(report.text("session"))).doesNotExist();
    new Session(reeve.api(), report.text("session"), planned.role(), planned.project())
        .complete(report.text("message"));
    assertThat(report.number("onWire/bytes")).isEqualTo(script.prompts().getFirst().bytes());
    assertThat(report.list("items"))
        .allSatisfy(item -> assertThat(item.number("bytes")).isPositive())
        .extracting(item -> item.text("kind"))
        .contains("role_prompt", "instructions", "skills", "message", "tool", "mcp_server");
    assertThat(item(report, "mcp_server").orElseThrow().text("place"))
        .isEqualTo(
            script.lastPrompt().tools().contains("mcp__tracker__file_issue")
                ? "on_wire"
                : "deferred");
    assertThat(report.has("onWire/microUsd")).as("a cost without a price").isFalse();
  }

  @Test
  void itNamesTheFocusListAndThatWorks() {
    Script script = reeve.provider().script();
    String wide = reeve.role("chat", script);
    String narrow = reeve.role("chat", script, "focus: [read_file, skill-1]");

    assertThat(reeve.run("prefix", wide).expect(0))
        .contains("MCP server tracker", "cost unmeasured")
        .containsPattern("The skills catalog is \\d+% of the prefix. Give the role a focus list");

    Json focused = report(narrow, "");
    assertThat(focused.list("levers")).isEmpty();
    assertThat(item(focused, "mcp_server")).isEmpty();
    assertThat(item(focused, "skills").orElseThrow().number("bytes") * 8)
        .isLessThan(item(report(wide, ""), "skills").orElseThrow().number("bytes"));
  }

  @Test
  void aServerThatIsDownIsUnmeasuredAndNoKeyIsNeeded() {
    reeve.machine().write(reeve.roleFile("keyless"), "---\nmcp: [down]\n---\nWork.\n");

    Json report = report("keyless", "");

    Json server = item(report, "mcp_server").orElseThrow();
    assertThat(List.of(server.text("place"), server.has("bytes")))
        .isEqualTo(List.of("unmeasured", false));
    assertThat(report.text("onWire/lowerBound")).isEqualTo("true");
    assertThat(report.number("onWire/microUsd")).isPositive();
  }

  private Json report(String role, String query) {
    return reeve.api().get("/roles/" + role + "/prefix" + query).expect(200).at("items/0");
  }

  private static Optional<Json> item(Json report, String kind) {
    return report.list("items").stream().filter(item -> item.text("kind").equals(kind)).findFirst();
  }
}
