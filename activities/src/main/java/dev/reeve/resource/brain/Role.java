package dev.reeve.resource.brain;

import dev.reeve.base.config.RuntimeChain;
import dev.reeve.record.action.Reach;
import dev.reeve.record.budget.Budget;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One file of {@code brain/roles}, checked against the configuration.
 *
 * @param source the file's text, from which the same role can be parsed again
 * @param runtime null to use whichever provider has a key
 * @param tools the built-in tools that it has
 * @param mcp the configured servers whose tools it has
 * @param approvalExpiry null for cards that wait for ever
 */
public record Role(
    String name,
    String source,
    String prompt,
    @Nullable RuntimeChain runtime,
    Profile profile,
    List<String> tools,
    List<String> mcp,
    Reach network,
    List<Rule> rules,
    Budget budget,
    @Nullable Duration approvalExpiry) {

  public static final List<String> BUILT_IN_TOOLS =
      List.of("shell", "read_file", "write_file", "edit_file");

  /** What happens to an action that no rule matches. */
  public enum Profile {
    MANUAL,
    GUARDED,
    AUTONOMOUS
  }
}
