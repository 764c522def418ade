package dev.reeve.resource.mcp;

import dev.reeve.base.config.McpServer;
import dev.reeve.base.failure.Failure;
import java.util.regex.Pattern;

/** Refuses values that a request or a process cannot carry. No error repeats one. */
final class ValueCheck {
  private static final Pattern HEADER = Pattern.compile("[\\w!#$%&'*+.^`|~-]{1,100}");
  private static final Pattern OWN_HEADER =
      Pattern.compile(
          "(?i)accept|connection|content-(length|type)|host|last-event-id|transfer-encoding|mcp-.*");

  private ValueCheck() {}

  static McpServer.Values checked(McpServer.Values values) {
    values
        .headers()
        .forEach((name, value) -> {
          require(HEADER.matcher(name).matches(), "A header's name has a space or a sign in it.");
          require(!OWN_HEADER.matcher(name).matches(), "Reeve sets the header " + name + ".");
          require(
              value.strip().matches("[ -~]*"),
              "The header " + name + " holds a line break or a character outside ASCII.");
        });
    values
        .env()
        .forEach((name, value) -> {
          require(name.matches("[A-Za-z_]\\w*"), "A variable's name is letters, digits and _.");
          require(value.indexOf(0) < 0, "The variable " + name + " holds a NUL.");
        });
    require(values.args().stream().allMatch(arg -> arg.indexOf(0) < 0), "An argument holds a NUL.");
    require(
        values.clientSecret() == null || !values.clientSecret().isBlank(),
        "The client secret is empty.");
    return values;
  }

  private static void require(boolean holds, String problem) {
    if (!holds) {
      throw Failure.invalid("invalid_request", problem);
    }
  }
}
