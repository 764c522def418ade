package dev.reeve.agent.codex;

import dev.reeve.agent.vendor.Setup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.toml.TomlMapper;

/** How Codex is started and configured. The agent can change none of it. */
final class Settings {
  /** Only here is a hook trusted from the start, and can commands be made to run to their end. */
  static final String REQUIREMENTS = "/etc/codex/requirements.toml";

  private static final TomlMapper TOML = TomlMapper.shared();
  private static final String CATALOG = "models.json";
  private static final String INSTRUCTIONS = "instructions.md";
  private static final String AUTHORITIES = "authorities.pem";
  private static final String HOOK = "gate.sh";

  /** Without {@code unified_exec} no command outlives its call, to be fed more input unasked. */
  private static final String FIXED_REQUIREMENTS =
      """
      allow_managed_hooks_only = true
      allowed_approval_policies = ["untrusted"]
      features = { hooks = true, unified_exec = false }

      [[hooks.PreToolUse]]
      matcher = ".*"
      hooks = [{ type = "command", timeout = 604800, onFailure = "block" }]
      """;

  /** Reeve's prompt has the project's instructions and the skills, and Reeve does the retries. */
  private static final String FIXED_CONFIG =
      """
      model_provider = "reeve"
      check_for_update_on_startup = false
      web_search = "disabled"
      allow_login_shell = false
      project_doc_max_bytes = 0
      include_permissions_instructions = false
      analytics.enabled = false
      feedback.enabled = false
      agents.enabled = false
      skills.include_instructions = false
      skills.bundled.enabled = false
      tools.experimental_request_user_input.enabled = false
      shell_environment_policy.ignore_default_excludes = true

      [features]
      apps = false
      goals = false
      image_generation = false
      instant_interrupt = false
      plugins = false
      shell_snapshot = false
      skill_mcp_dependency_install = false
      sleep_tool = false
      statsig_gates = false
      tool_suggest = false
      unbounded_connection_retries = false
      unified_exec_tty = false
      view_image = false

      [model_providers.reeve]
      name = "Reeve"
      wire_api = "responses"
      request_max_retries = 0
      stream_max_retries = 0
      stream_idle_timeout_ms = 86400000
      """;

  /** Expired, and its key was never kept. Codex does not start with no authority at all. */
  private static final String NO_AUTHORITY =
      """
      -----BEGIN CERTIFICATE-----
      MIIBeDCCAR2gAwIBAgIUEV8laNfAP2SBNwiAOzKFJWcSOaIwCgYIKoZIzj0EAwIw
      ETEPMA0GA1UEAwwGbm9ib2R5MB4XDTI3MDEwMjE4NDgyN1oXDTI3MDEwMzE4NDgy
      N1owETEPMA0GA1UEAwwGbm9ib2R5MFkwEwYHKoZIzj0CAQYIKoZIzj0DAQcDQgAE
      tESNQo8aXnO+0X1ZinIGrWiwlut0xQ5ozYQgwN1OTegr4EVpd0yuxFfP6WLk9F9R
      7NSLzlEJwpXeRN/cm6JozaNTMFEwHQYDVR0OBBYEFHjjP6svA2lZCPM1rHRWcG1e
      EXBjMB8GA1UdIwQYMBaAFHjjP6svA2lZCPM1rHRWcG1eEXBjMA8GA1UdEwEB/wQF
      MAMBAf8wCgYIKoZIzj0EAwIDSQAwRgIhAPqI8ZQ28k848GsfQyQDpxpQSSHFH2Ha
      QoTvgQQN17CNAiEA8ajBR9gisirVWFx9+S/mhKEN4V97lhWSaE5LmqWtE+4=
      -----END CERTIFICATE-----
      """;

  /**
   * Codex speaks plain HTTP to the relay alone, yet would spend half of each turn's start on
   * reading the machine's authorities. Its commands still get them.
   */
  private static final String START =
      """
      restore='exclude=["SSL_CERT_FILE"]'
      [[ $SSL_CERT_FILE ]] && restore=set.SSL_CERT_FILE=$SSL_CERT_FILE
      SSL_CERT_FILE=$1 exec "$0" app-server -c "shell_environment_policy.$restore"
      """;

  private Settings() {}

  static List<String> command(Setup setup) {
    return List.of(
        "/bin/bash",
        "--norc",
        "-pc",
        START,
        setup.executable().toString(),
        file(setup, AUTHORITIES));
  }

  static Map<String, String> files(Setup setup, ModelCard model) {
    Map<String, String> files = new LinkedHashMap<>();
    files.put(REQUIREMENTS, requirements(setup));
    files.put("config.toml", config(setup));
    files.put(AUTHORITIES, NO_AUTHORITY);
    files.put(CATALOG, model.catalog());
    files.put(INSTRUCTIONS, model.instructions());
    files.put(
        HOOK,

        // It uses nothing but bash, so no program on the agent's PATH can answer in Reeve's place.
        """
        LC_ALL=C
        call=$(</dev/stdin)
        exec 3<>/dev/tcp/%s/%d || exit 2
        printf 'POST %s HTTP/1.1\\r\\nHost: reeve\\r\\nConnection: close\\r\\nContent-Length: %%d\\r\\n\\r\\n%%s' \
        "${#call}" "$call" >&3
        read -r _ status _ <&3 && [[ $status == 200 ]] || exit 2
        while IFS= read -r line <&3 || [[ $line ]]; do
          [[ $line == '{'* ]] && printf %%s "$line" && exit
        done
        exit 2
        """
            .formatted(setup.hook().getHost(), setup.hook().getPort(), setup.hook().getPath()));
    // A rule that allows a command would skip Codex's request for approval.
    files.put("rules/", "");
    return files;
  }

  static String hookCommand(Setup setup) {
    return "/bin/bash -p " + BuiltInCalls.quoted(file(setup, HOOK));
  }

  private static String requirements(Setup setup) {
    var requirements = (ObjectNode) TOML.readTree(FIXED_REQUIREMENTS);
    requirements.withObject("/hooks").put("managed_dir", setup.directory().toString());
    requirements.withObject("/hooks/PreToolUse/0/hooks/0").put("command", hookCommand(setup));
    return TOML.writeValueAsString(requirements);
  }

  private static String config(Setup setup) {
    var config = (ObjectNode) TOML.readTree(FIXED_CONFIG);
    config.put("model", setup.model().id()).put("model_catalog_json", file(setup, CATALOG));
    config.put("model_instructions_file", file(setup, INSTRUCTIONS));
    config.withObject("/features").put("shell_tool", setup.tools().contains("shell"));
    config.withObject("/model_providers/reeve").put("base_url", setup.relay() + "/v1");
    // Codex trusts a project that it has no word on, and runs the servers that its settings name.
    config
        .putObject("projects")
        .putObject(setup.workspace().toString())
        .put("trust_level", "untrusted");
    for (String server : setup.servers().keySet()) {
      config
          .withObject("/mcp_servers")
          .putObject(server)
          .put("url", setup.server(server).toString())
          .put("required", true)
          // The gateway only hands over the result of a call that has passed the gate.
          .put("default_tools_approval_mode", "approve");
    }
    return TOML.writeValueAsString(config);
  }

  private static String file(Setup setup, String name) {
    return setup.directory().resolve(name).toString();
  }
}
