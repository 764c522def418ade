package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.e2e.rig.SharedReeve;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("harnesses")
@ExtendWith(SharedReeve.class)
class PrefixTest {
  private final Reeve reeve;
  private final Path project;

  PrefixTest(Reeve reeve) {
    this.reeve = reeve;
    project = reeve.machine().newDirectory();
    for (int n = 0; n < 12; n++) {
      reeve
          .machine()
          .write(
              project.resolve(".agents/skills/skill-" + n + "/SKILL.md"),
              "---\nname: skill-%d\ndescription: %s\n---\nDo it.\n"
                  .formatted(n, "Für \"Ü\" 🙂. ".repeat(25)));
    }
  }

  @ParameterizedTest
  @MethodSource(Agent.QUICK_OR_ALL)
  void theTotalIsWhatTheModelReceivesAndCostsNoCall(Agent agent) {
    Script script = reeve.provider().script(say("Hi."));
    reeve.machine().write(project.resolve("AGENTS.md"), "Keep\tit short.\n");
    Session planned = agent.session(reeve, script).in(project);

    Json report = report(planned.role());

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

    assertThat(reeve.run("prefix", wide, "--dir", project.toString()).expect(0))
        .contains("MCP server tracker", "cost unmeasured")
        .containsPattern("The skills catalog is \\d+% of the prefix. Give the role a focus list");

    Json focused = report(narrow);
    assertThat(focused.list("levers")).isEmpty();
    assertThat(item(focused, "mcp_server")).isEmpty();
    assertThat(item(focused, "skills").orElseThrow().number("bytes") * 8)
        .isLessThan(item(report(wide), "skills").orElseThrow().number("bytes"));
  }

  @Test
  void aServerThatIsDownIsUnmeasuredAndNoKeyIsNeeded() {
    reeve.machine().write(reeve.roleFile("keyless"), "---\nmcp: [down]\n---\nWork.\n");

    // The server is there, but not at that path.
    var down = Map.of("name", "down", "url", reeve.provider().url() + "/nothing");
    reeve.api().post("/mcp/servers", down).expect(201);
    Json report = report("keyless");
    reeve.api().delete("/mcp/servers/down");

    Json server = item(report, "mcp_server").orElseThrow();
    assertThat(List.of(server.text("place"), server.has("bytes")))
        .isEqualTo(List.of("unmeasured", false));
    assertThat(report.text("onWire/lowerBound")).isEqualTo("true");
    assertThat(report.number("onWire/microUsd")).isPositive();
  }

  private Json report(String role) {
    String query = "?project=" + reeve.session(role).in(project).project().orElseThrow();
    return reeve.api().get("/roles/" + role + "/prefix" + query).expect(200).at("items/0");
  }

  private static Optional<Json> item(Json report, String kind) {
    return report.list("items").stream().filter(item -> item.text("kind").equals(kind)).findFirst();
  }
}
