package dev.reeve.resource.brain;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.record.action.Reach;
import dev.reeve.record.budget.Budget;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One file of {@code brain/roles}, checked against the configuration.
 *
 * @param source the file's text, from which the same role can be parsed again
 * @param brain the directory that its jails show at {@code /app/brain}, whose skills it has
 * @param runtime null to use whichever provider has a key
 * @param tools the built-in tools that it has
 * @param mcp the configured servers whose tools it has
 * @param focus already applied to the built-in tools and the servers
 * @param secrets the hosts to which the proxy may send each stored secret
 * @param unmask path patterns of the secret-looking files that it may see all the same
 * @param approvalExpiry null for cards that wait for ever
 * @param runner the command of its custom runner; empty if it has none
 */
public record Role(
    String name,
    String source,
    Path brain,
    String prompt,
    @Nullable RuntimeChain runtime,
    Profile profile,
    List<String> tools,
    List<String> mcp,
    Focus focus,
    Reach network,
    Map<String, List<String>> secrets,
    List<String> unmask,
    List<Rule> rules,
    Budget budget,
    @Nullable Duration approvalExpiry,
    List<String> runner,
    Rung rung) {

  /** What a role has unless it lists its tools. */
  public static final List<String> USUAL_TOOLS =
      List.of(
          "shell",
          "read_file",
          "write_file",
          "edit_file",
          "remember",
          "recall",
          "read_artifact",
          "open_pull_request",
          "ask_owner",
          "request_sign_off",
          "spawn_child");

  public static final List<String> TELEGRAM_TOOLS =
      List.of("telegram_history", "telegram_search", "telegram_chats");

  public static final List<String> BUILT_IN_TOOLS =
      Stream.of(USUAL_TOOLS, TELEGRAM_TOOLS, List.of("improve", "marketplace"))
          .flatMap(List::stream)
          .toList();

  /** The tool for background processes, which comes with the shell. */
  public static final String PROCESS_TOOL = "process";

  /** The tool that comes with {@code spawn_child}. */
  public static final String OBSERVE_TOOL = "observe_children";

  /** The same role, with another directory as its brain. */
  public Role in(Path directory, Rung otherRung, String otherPrompt) {
    return new Role(
        name,
        source,
        directory,
        otherPrompt,
        runtime,
        profile,
        tools,
        mcp,
        focus,
        network,
        secrets,
        unmask,
        rules,
        budget,
        approvalExpiry,
        runner,
        otherRung);
  }

  public boolean hasTool(String name) {
    return tools.contains(
        switch (name) {
          case PROCESS_TOOL -> "shell";
          case OBSERVE_TOOL -> "spawn_child";
          case "write_knowledge" -> "write_file";
          default -> name;
        });
  }

  /** The names of the secrets that it may send to this host, in order. */
  public List<String> secretsFor(String host, int port) {
    return secrets.entrySet().stream()
        .filter(secret ->
            secret.getValue().stream()
                .anyMatch(entry -> HostPattern.parse(entry).matches(host, port)))
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** What happens to an action that no rule matches. */
  public enum Profile {
    MANUAL,
    GUARDED,
    AUTONOMOUS
  }
}
