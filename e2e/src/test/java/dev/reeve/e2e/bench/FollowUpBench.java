package dev.reeve.e2e.bench;

import static dev.reeve.e2e.outside.Reply.say;
import static org.assertj.core.api.Assertions.assertThat;

import dev.reeve.e2e.base.Json;
import dev.reeve.e2e.base.Size;
import dev.reeve.e2e.harnesses.Agent;
import dev.reeve.e2e.outside.Script;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * How soon a follow-up reaches the model: from the REST call through Reeve, and from the start of
 * the bare CLI with its resume flag.
 */
@Order(10)
@ExtendWith(Stand.Shared.class)
final class FollowUpBench {
  private static final int SAMPLES = Size.of(1, 7);

  /** A CLI as its user runs it. */
  private record Bare(List<String> environment, List<String> first, List<String> resumed) {}

  private final AtomicLong arrival = new AtomicLong();
  private final Stand stand;
  private final Reeve reeve;
  private final Script script;

  FollowUpBench(Stand stand) {
    this.stand = stand;
    reeve = stand.reeve;
    script =
        reeve
            .provider()
            .script(prompt -> {
              if (!prompt.tools().isEmpty()) {
                arrival.compareAndSet(0, System.nanoTime());
              }
              return say("Done.");
            });
  }

  @Test
  void run() {
    stand.warmUp();
    Table.Column column = stand.table.at(SAMPLES, "follow-ups");
    for (Agent agent : Agent.quickOrAll().toList()) {
      double warm = throughReeve(agent);
      column.millis(
          "A follow-up reaches the model on `%s`".formatted(agent.harness()), warm, Goal.NONE);
      if (agent != Agent.NATIVE) {
        column.ratio(
            "The same against resuming `%s` bare".formatted(agent.harness()),
            warm / spawned(agent),
            Goal.atMost(0.5));
      }
    }
  }

  private double throughReeve(Agent agent) {
    Session session = agent.session(reeve, script).in(reeve.machine().newDirectory());
    session.complete("Begin.");
    double took = median(SAMPLES, () -> session.complete("Go on."));
    stand.delete(session);
    return took;
  }

  private double spawned(Agent agent) {
    Path home = reeve.machine().newDirectory();
    Bare bare = bare(agent.harness(), home);
    List<String> line = new ArrayList<>(List.of("env", "-i", "-C", home.toString()));
    line.addAll(List.of("PATH=/usr/bin:/bin", "HOME=" + home));
    line.add("TMPDIR=" + reeve.machine().newDirectory());
    line.addAll(bare.environment());
    line.add(Agent.binary(agent.harness()).toString());
    run(line, bare.first());
    // OpenCode takes seconds to start.
    return median(agent == Agent.OPENCODE ? 1 : SAMPLES, () -> run(line, bare.resumed()));
  }

  private void run(List<String> line, List<String> arguments) {
    var _ =
        reeve
            .machine()
            .start(Stream.concat(line.stream(), arguments.stream()).toList())
            .finish()
            .expect(0);
  }

  private double median(int samples, Runnable followUp) {
    return Measure.median(
        samples,
        () -> {
          arrival.set(0);
          long began = System.nanoTime();
          followUp.run();
          assertThat(arrival.get()).isNotZero();
          return (arrival.get() - began) / 1e6;
        });
  }

  private Bare bare(String harness, Path home) {
    return switch (harness) {
      case "claude" -> claude();
      case "codex" -> codex(home);
      default -> openCode();
    };
  }

  private Bare claude() {
    String session = "0b0e6d0e-5f0c-4a57-9d53-3c8f6f1f7a11";
    return new Bare(
        List.of(
            "ANTHROPIC_BASE_URL=" + reeve.provider().url(),
            "ANTHROPIC_API_KEY=dummy",
            "ANTHROPIC_MODEL=" + script.name(),
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1"),
        List.of("-p", "Begin.", "--session-id", session),
        List.of("-p", "Go on.", "--resume", session));
  }

  private Bare codex(Path home) {
    String settings =
        """
        model = "%s"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        features = { plugins = false, apps = false }
        model_providers.scripted = { name = "scripted", base_url = "%s/v1", env_key = "KEY" }
        """
            .formatted(script.name(), reeve.provider().url());
    reeve.machine().write(home.resolve(".codex/config.toml"), settings);
    return new Bare(
        List.of("KEY=dummy"),
        List.of("exec", "--skip-git-repo-check", "Begin."),
        List.of("exec", "--skip-git-repo-check", "resume", "--last", "Go on."));
  }

  private Bare openCode() {
    var provider =
        Map.of(
            "npm", "@ai-sdk/anthropic",
            "options", Map.of("baseURL", reeve.provider().url() + "/v1", "apiKey", "dummy"),
            "models", Map.of(script.name(), Map.of()));
    var settings =
        Map.of(
            "model", "scripted/" + script.name(),
            "enabled_providers", List.of("scripted"),
            "provider", Map.of("scripted", provider));
    return new Bare(
        List.of(
            "OPENCODE_CONFIG_CONTENT=" + Json.write(settings),
            "OPENCODE_DISABLE_AUTOUPDATE=1",
            "OPENCODE_DISABLE_MODELS_FETCH=1",
            "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
            "npm_config_registry=" + reeve.provider().url()),
        List.of("run", "--title", "bench", "Begin."),
        List.of("run", "--continue", "Go on."));
  }
}
