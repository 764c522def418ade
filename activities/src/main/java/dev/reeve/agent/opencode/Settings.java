package dev.reeve.agent.opencode;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.reeve.agent.vendor.Setup;
import dev.reeve.agent.vendor.Vendor;
import dev.reeve.base.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** How OpenCode is started, with everything off that would act without a tool call. */
final class Settings {
  static final int PORT = 31_280;
  static final String DATABASE = "opencode.db";

  /** OpenCode's directory of settings, which is empty and read-only. */
  private static final String CONFIGURATION = "opencode";

  private static final String PLUGIN = "gate.js";
  private static final String PROMPT = "role.md";
  private static final String PROVIDER = "reeve";
  private static final String MODEL = "model";

  /** OpenCode goes on without the tools of a server that is slow to greet it. */
  private static final Duration SERVER_PATIENCE = Duration.ofMinutes(2);

  private static final List<String> DISABLED =
      List.of(
          "AUTOUPDATE",
          "MODELS_FETCH",
          "LSP_DOWNLOAD",
          "DEFAULT_PLUGINS",
          "PROJECT_CONFIG",
          "CLAUDE_CODE",
          "EXTERNAL_SKILLS",
          "FFF",
          "EMBEDDED_WEB_UI");

  private Settings() {}

  /**
   * Never the workspace. Whatever it is told, OpenCode runs the plugins that its project has in
   * {@code .opencode} or names in {@code opencode.json}, and writes to the project's {@code .git}.
   */
  static Path project(Setup setup) {
    return setup.directory().resolve(CONFIGURATION);
  }

  /** It joins a server's name to a tool's with one underscore, so this gives the usual names. */
  static String serverName(String server) {
    return "mcp__" + server + "_";
  }

  static Vendor.Launch launch(Setup setup) throws IOException {
    Map<String, String> environment = new HashMap<>();
    DISABLED.forEach(feature -> environment.put("OPENCODE_DISABLE_" + feature, "1"));
    environment.put("OPENCODE_EXPERIMENTAL_DISABLE_FILEWATCHER", "1");
    environment.put(
        "OPENCODE_EXPERIMENTAL_BASH_DEFAULT_TIMEOUT_MS",
        Long.toString(setup.commandTimeout().toMillis()));
    environment.put("OPENCODE_DB", setup.directory().resolve(DATABASE).toString());
    environment.put("OPENCODE_CONFIG_CONTENT", literal(Json.write(configuration(setup))));
    return new Vendor.Launch(
        List.of(
            "/bin/bash",
            "--norc",
            "-c",
            resource("start.sh"),
            "bash",
            setup.directory().toString(),
            setup.executable().toString(),
            "serve",
            "--hostname=127.0.0.1",
            "--port=" + PORT),
        environment,
        Map.ofEntries(
            Map.entry(CONFIGURATION + "/", ""),
            // It would try to write this, and fail.
            Map.entry(CONFIGURATION + "/.gitignore", ""),
            Map.entry(PLUGIN, resource(PLUGIN)),
            Map.entry(PROMPT, setup.prompt())));
  }

  private static ObjectNode configuration(Setup setup) {
    ObjectNode root = Json.MAPPER.createObjectNode();
    root.put("autoupdate", false).put("share", "disabled").put("snapshot", false);
    root.put("formatter", false).put("lsp", false).put("shell", "/bin/bash");
    root.put("model", PROVIDER + "/" + MODEL).put("small_model", PROVIDER + "/" + MODEL);
    root.putArray("enabled_providers").add(PROVIDER);
    root.putObject("provider").set(PROVIDER, provider(setup));
    root.set("permission", permissions(setup));
    root.putArray("plugin")
        .addArray()
        .add(setup.directory().resolve(PLUGIN).toUri().toString())
        .add(pluginOptions(setup));
    ObjectNode servers = root.putObject("mcp");
    for (String server : setup.servers().keySet()) {
      servers
          .putObject(serverName(server))
          .put("type", "remote")
          .put("url", setup.server(server).toString())
          .put("oauth", false)
          .put("timeout", SERVER_PATIENCE.toMillis());
    }
    return root;
  }

  private static ObjectNode provider(Setup setup) {
    Setup.Model model = setup.model();
    ObjectNode provider = Json.MAPPER.createObjectNode();
    provider.put(
        "npm",
        switch (model.api()) {
          case ANTHROPIC -> "@ai-sdk/anthropic";
          case OPENAI_RESPONSES -> "@ai-sdk/openai";
          case OPENAI_CHAT -> "@ai-sdk/openai-compatible";
        });
    provider
        .putObject("options")
        .put("baseURL", setup.relay() + "/v1")
        .put("apiKey", Setup.PLACEHOLDER)
        // Time-outs and retries are the relay's.
        .put("headerTimeout", false)
        .put("chunkTimeout", false);
    ObjectNode entry = provider.putObject("models").putObject(MODEL).put("id", model.id());
    entry
        .putObject("limit")
        .put("context", model.contextTokens())
        .put("output", model.outputTokens());
    ObjectNode modalities = entry.putObject("modalities");
    modalities.putArray("input").add("text").add("image");
    modalities.putArray("output").add("text");
    return provider;
  }

  /** The last match wins. What is denied is not offered, and the rest asks a second time. */
  private static ObjectNode permissions(Setup setup) {
    ObjectNode permissions = Json.MAPPER.createObjectNode().put("*", "deny");
    List.of("invalid", "doom_loop", "external_directory")
        .forEach(harmless -> permissions.put(harmless, "allow"));
    if (setup.tools().contains("shell")) {
      List.of("bash", "glob", "grep").forEach(tool -> permissions.put(tool, "ask"));
    }
    if (setup.tools().contains("read_file")) {
      permissions.put("read", "ask");
    }
    if (setup.tools().contains("write_file") || setup.tools().contains("edit_file")) {
      permissions.put("edit", "ask");
    }
    if (setup.tools().containsAll(List.of("shell", "read_file", "write_file", "edit_file"))) {
      permissions.put("todowrite", "ask");
    }
    return permissions.put("mcp__*", "ask");
  }

  private static ObjectNode pluginOptions(Setup setup) {
    ObjectNode options = Json.MAPPER.createObjectNode();
    options.put("hook", setup.hook().toString()).put("workspace", setup.workspace().toString());
    options.put(
        "isRepository", Files.exists(setup.workspace().resolve(".git"), LinkOption.NOFOLLOW_LINKS));
    options.put("project", project(setup).toString());
    options.put("prompt", setup.directory().resolve(PROMPT).toString());
    options.put("hasTools", !setup.tools().isEmpty() || !setup.servers().isEmpty());
    ArrayNode withheld = options.putArray("withheld");
    List.of("write", "edit").stream()
        .filter(tool -> !setup.tools().contains(tool + "_file"))
        .forEach(withheld::add);
    return options;
  }

  /** OpenCode would expand these two in a path or a model's name. */
  private static String literal(String json) {
    return json.replaceAll("\\{(?=env:|file:)", "\\\\u007b");
  }

  private static String resource(String name) throws IOException {
    return Resources.toString(Resources.getResource(Settings.class, name), UTF_8);
  }
}
