package dev.reeve.e2e.chaos;

import dev.reeve.e2e.outside.Call;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Something that a message asks for. Its name, such as {@code ask-c4m0s2}, says what kind it is and
 * can be found in a prompt, a card, a journal and the tool's own count.
 */
record Effect(String name) {
  private static final Pattern NAME = Pattern.compile("\\b(?:file|ask|shell)-[a-z0-9]+");

  /** An MCP call that policy allows. */
  static Effect allowed(String id) {
    return new Effect("file-" + id);
  }

  /** An MCP call that needs a person's approval. */
  static Effect asked(String id) {
    return new Effect("ask-" + id);
  }

  /** The same, but several sessions make it, each once, and so share its card. */
  static Effect shared(int group) {
    return asked("shared" + group);
  }

  /** A command in the jail. */
  static Effect command(String id) {
    return new Effect("shell-" + id);
  }

  static List<Effect> in(String text) {
    return NAME.matcher(text)
        .results()
        .map(MatchResult::group)
        .distinct()
        .map(Effect::new)
        .toList();
  }

  boolean needsApproval() {
    return name.startsWith("ask-");
  }

  boolean isShared() {
    return name.startsWith("ask-shared");
  }

  boolean isCommand() {
    return name.startsWith("shell-");
  }

  Call toolCall() {
    return needsApproval() ? Call.deleteIssue(name) : Call.fileIssue(name);
  }

  @Override
  public String toString() {
    return name;
  }
}
