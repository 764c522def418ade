package dev.reeve.e2e.harnesses;

import static dev.reeve.e2e.outside.Reply.calls;
import static dev.reeve.e2e.outside.Reply.say;
import static java.time.temporal.ChronoUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Command;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import dev.reeve.stack.fixture.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Two workers share three servers. Their keys differ, so the models know which one calls. */
@Tag("harnesses")
@Tag("full")
class FailoverTest {
  private static final String SECOND_KEY = "dummy-key-of-the-second-worker";

  @AutoClose private final Reeve reeve = new Reeve();

  @Test
  void codexFinishesWhatClaudeBeganAndNoWorkerCallsClaudeBeforeItsReset() throws IOException {
    TestServers servers = TestServers.shared();
    reeve.configure(
        "servers: { postgres: \"%s\", redis: \"%s\", temporal: \"%s\" }"
            .formatted(servers.newDatabase(), servers.redisUrl(), servers.temporalAddress()));
    Agent.installAll(reeve);
    reeve.up("--only", "api");
    Command firstWorker = reeve.up("--only", "worker");
    Instant reset = Instant.now().plusSeconds(3_600).truncatedTo(SECONDS);
    Path project = Files.createDirectories(reeve.machine().userHome().resolve("project"));
    Script claude =
        reeve
            .provider()
            .script(
                calls(Agent.CLAUDE.write(project.resolve("first.txt"), "by Claude\n")),
                calls(Agent.CLAUDE.write(project.resolve("second.txt"), "by Claude\n")),
                Reply.claudeLimit(reset));
    Script codex = reeve.provider().script(prompt -> nextEdit(prompt, project));
    String chain = Agent.CLAUDE.runtime(claude) + " > " + Agent.CODEX.runtime(codex);
    Session first = Agent.sessionOn(chain, reeve, "profile: autonomous").in(project);

    assertThat(first.complete("Write three files.")).isEqualTo("Done.");

    assertThat(project.resolve("first.txt")).hasContent("by Claude");
    assertThat(project.resolve("second.txt")).hasContent("by Claude");
    assertThat(project.resolve("third.txt")).hasContent("by Codex");
    assertThat(reeve.api().list("/runtimes"))
        .filteredOn(runtime -> runtime.has("openUntil"))
        .singleElement()
        .matches(runtime -> runtime.text("openUntil").equals(reset.toString()));

    Script moving =
        reeve
            .provider()
            .script(
                calls(
                    Agent.CLAUDE.shell("echo before | tee -a log"),
                    Agent.CLAUDE.shell("echo asked | tee -a log")),
                say("Done."));
    Session parked =
        Agent.CLAUDE
            .session(
                reeve,
                moving,
                "profile: autonomous",
                "rules: [{ tool: shell, command: echo asked, effect: ask }]")
            .in(project);
    Card card = parked.park("Go.");

    reeve.machine().environment().put(Reeve.KEY_VARIABLE, SECOND_KEY);
    reeve.up("--only", "worker");
    List<Session> later = Size.copies(20, 20, () -> reeve.session(first.role()));
    later.parallelStream().forEach(session -> session.send("Say hello."));

    assertThat(later).allMatch(session -> session.awaitAnswer(1).equals("Done."));

    assertThat(claude.prompts()).hasSize(3);

    // Temporal may give one worker everything, and keeps a session there while that lives.
    firstWorker.process().destroyForcibly();
    firstWorker.finish();
    card.approve();

    assertThat(reeve.session(first.role()).complete("Say hello.")).isEqualTo("Done.");
    assertThat(codex.lastPrompt().key()).isEqualTo(SECOND_KEY);
    assertThat(claude.prompts()).hasSize(3);
    assertThat(parked.awaitAnswer(1)).isEqualTo("Done.");
    assertThat(project.resolve("log")).hasContent("before\nasked");
    assertThat(moving.prompts()).extracting(Prompt::key).containsExactly(Reeve.KEY, SECOND_KEY);
    assertThat(moving.lastPrompt().toolResults())
        .map(String::strip)
        .containsExactly("before", "asked");
  }

  /** Writes whichever file the handoff does not list as done. */
  private static Reply nextEdit(Prompt prompt, Path project) {
    String told = String.join("\n", prompt.userTexts());
    if (!told.contains("Write three files.")) {
      return say("Done.");
    }
    String done = told.substring(told.indexOf("## Done"));
    return Stream.of("first.txt", "second.txt", "third.txt")
        .filter(file -> !done.contains(file))
        .skip(prompt.toolResults().size())
        .findFirst()
        .map(file -> calls(Agent.CODEX.write(project.resolve(file), "by Codex\n")))
        .orElse(say("Done."));
  }
}
