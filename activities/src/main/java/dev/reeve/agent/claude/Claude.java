package dev.reeve.agent.claude;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.agent.vendor.Driver;
import dev.reeve.agent.vendor.Link;
import dev.reeve.agent.vendor.Resumption;
import dev.reeve.agent.vendor.SessionLost;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.agent.vendor.Vendor;
import dev.reeve.base.config.Config;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.journal.ToolCall;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Claude Code, in print mode with JSON lines in both directions. */
public final class Claude implements Vendor {
  private static final String PROMPT = "prompt.md";
  private static final String SHELL = "bash";
  private static final String SERVERS = "servers.json";
  private static final String COMPACTION = "CRITICAL: Respond with TEXT ONLY";

  /** Start-up files are the agent's to write, and would run before each judged command. */
  private static final String PLAIN_SHELL =
      """
      #!/bin/sh
      [ "$1 $2" = "-c -l" ] && shift 2 && set -- -c "$@"
      unset ANTHROPIC_BASE_URL ANTHROPIC_API_KEY CLAUDE_CODE_OAUTH_TOKEN
      exec /bin/bash --norc --noprofile "$@"
      """;

  /**
   * With every tool under "ask", a hook that fails is followed by a question and not by the tool.
   */
  private static final String SETTINGS =
      """
      {"permissions": {"ask": ["*"]}, "cleanupPeriodDays": 3650}\
      """;

  private static final List<String> SWITCHED_ON =
      List.of(
          "CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR",
          "CLAUDE_CODE_DISABLE_AUTO_MEMORY",
          "CLAUDE_CODE_DISABLE_BACKGROUND_TASKS",
          // Reeve's prompt has the workspace's instructions, without their imports of other files.
          "CLAUDE_CODE_DISABLE_CLAUDE_MDS",
          // It would run git unasked, with settings that the agent can write.
          "CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS",
          "CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP",
          "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
          "CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK",
          "CLAUDE_CODE_EAGER_FLUSH",
          "DISABLE_AUTOUPDATER",
          "DISABLE_ERROR_REPORTING",
          "DISABLE_TELEMETRY");

  @Override
  public String name() {
    return "claude";
  }

  @Override
  public Set<String> ownTools() {
    return ClaudeTools.OWN;
  }

  @Override
  public Use translate(ToolCall call, Setup setup) {
    return ClaudeTools.translate(call, setup);
  }

  @Override
  public Launch launch(Setup setup, @Nullable Resumption resumption)
      throws IOException, SessionLost {
    if (setup.model().api() != Config.Api.ANTHROPIC) {
      throw Failure.invalid(
          "invalid_runtime", "The claude harness needs a provider whose api is anthropic.");
    }
    List<String> command = command(setup);
    Map<String, String> environment = environment(setup);
    if (resumption == null) {
      command.addAll(List.of("--session-id", session(setup)));
    } else {
      SessionFile.addResults(setup.directory(), resumption);
      command.addAll(List.of("--resume", resumption.session()));
      if (resumption.wordless()) {
        environment.put("CLAUDE_CODE_RESUME_INTERRUPTED_TURN", "1");
      }
    }
    return new Launch(
        command,
        environment,
        Map.of(
            PROMPT,
            setup.prompt(),
            SHELL,
            PLAIN_SHELL,
            SERVERS,
            servers(setup),
            // A snapshot of the shell is read before each command, so none may be written.
            "shell-snapshots",
            ""));
  }

  @Override
  public Driver drive(Setup setup, Link link) {
    return new ClaudeDriver(link, session(setup));
  }

  @Override
  public boolean isAside(JsonNode request, Setup setup) {
    JsonNode messages = request.path("messages");
    return Vendor.super.isAside(request, setup)
        || messages
            .path(messages.size() - 1)
            .path("content")
            .valueStream()
            .anyMatch(block -> block.path("text").asString("").startsWith(COMPACTION));
  }

  @Override
  public boolean keeps(Path file) {
    return SessionFile.is(file);
  }

  /** A new conversation starts in an empty directory, so the id may be an earlier one's. */
  private static String session(Setup setup) {
    return UUID.nameUUIDFromBytes(setup.directory().toString().getBytes(UTF_8)).toString();
  }

  private static List<String> command(Setup setup) {
    boolean toolless = setup.tools().isEmpty() && setup.servers().isEmpty();
    List<String> command = new ArrayList<>(List.of(setup.executable().toString(), "--print"));
    command.addAll(List.of("--input-format", "stream-json", "--output-format", "stream-json"));
    command.addAll(List.of("--permission-prompt-tool", "stdio", "--permission-mode", "manual"));
    // A checkout's settings have hooks that would run unasked, and so do skills.
    command.addAll(List.of("--setting-sources", "", "--settings", SETTINGS));
    command.addAll(List.of("--verbose", "--disable-slash-commands", "--strict-mcp-config"));
    command.addAll(List.of("--mcp-config", setup.directory().resolve(SERVERS).toString()));
    command.addAll(List.of("--tools", ClaudeTools.offered(setup), "--model", setup.model().id()));
    command.addAll(List.of("--system-prompt-snapshot", "off"));
    command.add(toolless ? "--system-prompt-file" : "--append-system-prompt-file");
    command.add(setup.directory().resolve(PROMPT).toString());
    return command;
  }

  private static Map<String, String> environment(Setup setup) {
    Setup.Model model = setup.model();
    String timeout = Long.toString(setup.commandTimeout().toMillis());
    Map<String, String> environment = new TreeMap<>();
    SWITCHED_ON.forEach(name -> environment.put(name, "1"));
    environment.put("ANTHROPIC_BASE_URL", setup.relay().toString());
    environment.put(
        model.subscription() ? "CLAUDE_CODE_OAUTH_TOKEN" : "ANTHROPIC_API_KEY", Setup.PLACEHOLDER);
    for (String alias : List.of("HAIKU", "SONNET", "OPUS")) {
      environment.put("ANTHROPIC_DEFAULT_" + alias + "_MODEL", model.id());
    }
    environment.put("CLAUDE_CONFIG_DIR", setup.directory().toString());
    environment.put("CLAUDE_CODE_SHELL", setup.directory().resolve(SHELL).toString());
    environment.put("CLAUDE_CODE_MAX_CONTEXT_TOKENS", Integer.toString(model.contextTokens()));
    environment.put("CLAUDE_CODE_MAX_OUTPUT_TOKENS", Integer.toString(model.outputTokens()));
    environment.put("BASH_DEFAULT_TIMEOUT_MS", timeout);
    environment.put("BASH_MAX_TIMEOUT_MS", timeout);
    environment.put("ENABLE_TOOL_SEARCH", "true");
    // Reeve retries, and the CLI waits meanwhile.
    environment.put("CLAUDE_CODE_MAX_RETRIES", "0");
    environment.put("API_TIMEOUT_MS", "3600000");
    environment.put("API_FORCE_IDLE_TIMEOUT", "0");
    environment.put("CLAUDE_ENABLE_STREAM_WATCHDOG", "0");
    environment.put("CLAUDE_STREAM_FIRST_BYTE_TIMEOUT_MS", "3600000");
    environment.put("CLAUDE_STREAM_IDLE_TIMEOUT_MS", "3600000");
    return environment;
  }

  private static String servers(Setup setup) {
    Map<String, Object> servers = new TreeMap<>();
    for (String name : setup.servers().keySet()) {
      servers.put(name, Map.of("type", "http", "url", setup.server(name).toString()));
    }
    return Json.write(Map.of("mcpServers", servers));
  }
}
