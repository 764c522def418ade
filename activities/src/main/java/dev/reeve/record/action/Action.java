package dev.reeve.record.action;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a caller wants done, as the typed facts that policy judges and a person approves. */
public sealed interface Action {
  /** The name under which the model knows the tool. */
  String tool();

  default Set<Capability> capabilities() {
    return switch (this) {
      case Command _, ProcessInput _, ProcessRead _ -> EnumSet.of(Capability.START_PROCESS);
      case FileRead _ -> EnumSet.of(Capability.READ_FILES);
      case FileWrite _ -> EnumSet.of(Capability.WRITE_FILES);
      case FileEdit _ -> EnumSet.of(Capability.READ_FILES, Capability.WRITE_FILES);
      case McpCall _ -> EnumSet.of(Capability.CALL_MCP);
      case Connection connection ->
          connection.secrets().isEmpty()
              ? EnumSet.of(Capability.NETWORK_EGRESS)
              : EnumSet.of(Capability.NETWORK_EGRESS, Capability.USE_SECRET);
      case PullRequest _ -> EnumSet.of(Capability.OPEN_PULL_REQUEST);
      case Spawn _, Observation _ -> EnumSet.of(Capability.SPAWN_CHILD);
      case TelegramRead _ -> EnumSet.of(Capability.READ_TELEGRAM);
      case Remember _,
          Recall _,
          Proposal _,
          Improvement _,
          ArtifactRead _,
          Question _,
          Cancel _,
          Bookkeeping _ ->
          EnumSet.noneOf(Capability.class);
    };
  }

  /** One line for a progress display. It may leave things out, so nobody approves on it. */
  default String summary() {
    return Wording.summary(this);
  }

  /** The whole action as a person reads it on a card. Equal subjects mean the same action. */
  default String subject() {
    return Wording.subject(this);
  }

  /** Whether running it a second time is known to change nothing further. */
  default boolean idempotent() {
    return switch (this) {
      case Command _, ProcessInput _, FileWrite _, FileEdit _, McpCall _, Connection _ -> false;
      case FileRead _,
          ProcessRead _,
          ArtifactRead _,
          TelegramRead _,
          Recall _,
          Observation _,
          Question _,
          Cancel _,
          Bookkeeping _ ->
          true;
      // The push is of a fixed commit, and an open request for the branch is reused.
      case PullRequest _ -> true;
      // Changes that are there already are not made again.
      case Proposal _ -> true;
      // A session's text is stored once.
      case Remember _ -> true;
      // One call has one child, improvement, item or installation, however often it runs.
      case Spawn _, Improvement _ -> true;
    };
  }

  /** An action on one file, whose path is absolute with its symbolic links resolved. */
  sealed interface OnFile extends Action {
    Path workspace();

    Path path();

    /** Whether it writes in the session's own artifacts directory. */
    default boolean isOutput() {
      return false;
    }

    default Path shownPath() {
      return path().startsWith(workspace()) ? workspace().relativize(path()) : path();
    }
  }

  /** A shell command in the jail, started in the workspace. */
  record Command(String tool, Path workspace, String command, Reach reach, Path workspaceInJail)
      implements Action {
    public Command(String tool, Path workspace, String command, Reach reach) {
      this(tool, workspace, command, reach, workspace);
    }
  }

  /** Reading one file. */
  record FileRead(String tool, Path workspace, Path path) implements OnFile {}

  /** Creating or replacing one file. */
  record FileWrite(String tool, Path workspace, Path path, String content, boolean isOutput)
      implements OnFile {
    public FileWrite(String tool, Path workspace, Path path, String content) {
      this(tool, workspace, path, content, false);
    }
  }

  /** Replacing text in one file, at its only occurrence or at all of them. */
  record FileEdit(
      String tool,
      Path workspace,
      Path path,
      String oldText,
      String newText,
      boolean everywhere,
      boolean isOutput)
      implements OnFile {
    public FileEdit(
        String tool,
        Path workspace,
        Path path,
        String oldText,
        String newText,
        boolean everywhere) {
      this(tool, workspace, path, oldText, newText, everywhere, false);
    }
  }

  /** A call to a tool of an MCP server, with its arguments as canonical JSON. */
  record McpCall(String tool, String server, String host, String name, String arguments)
      implements Action {}

  /** Text for the standard input of a background process, which {@code command} started. */
  record ProcessInput(
      String tool, Path workspace, String command, String input, Path workspaceInJail)
      implements Action {
    public ProcessInput(String tool, Path workspace, String command, String input) {
      this(tool, workspace, command, input, workspace);
    }
  }

  /** Reading what a background process has written. */
  record ProcessRead(String tool, String process) implements Action {}

  /**
   * One connection that a running process opens through the proxy, which adds the named secrets.
   */
  record Connection(String tool, String host, int port, List<String> secrets) implements Action {
    /** All that a grant of it covers. */
    public String destination() {
      return (host.contains(":") ? "[" + host + "]" : host)
          + ":"
          + port
          + (secrets.isEmpty() ? "" : " with the secret " + String.join(" and ", secrets));
    }
  }

  /**
   * Pushing one commit to a branch with the user's own access, and proposing it for {@code base}.
   *
   * @param remote where it goes, without credentials
   */
  record PullRequest(
      String tool,
      String remote,
      String base,
      String branch,
      String commit,
      String title,
      String body,
      String diff)
      implements Action {}

  /**
   * Adding to the memory of a project, or with null of the sessions that have none.
   *
   * @param replaces the id of a memory that is then forgotten
   */
  record Remember(String tool, @Nullable String project, String text, @Nullable String replaces)
      implements Action {}

  /** Searching the memory of the caller's project. */
  record Recall(String tool, String query) implements Action {}

  /**
   * Putting one commit forward as a change to the brain.
   *
   * @param remote where it goes, without credentials
   */
  record Proposal(
      String tool, String remote, String branch, String commit, Proposal.Review review, String diff)
      implements Action {
    /** Where a person reads it. */
    public enum Review {
      FORGE,
      CARD_THEN_FORGE,
      CARD
    }
  }

  /**
   * A request about an improvement or the marketplace. None activates anything.
   *
   * @param reads whether it only looks
   */
  record Improvement(String tool, boolean reads, String request) implements Action {}

  /** Reading part of an artifact, if it is the caller's to read. */
  record ArtifactRead(String tool, String artifact) implements Action {}

  /** Putting a question to a person, or asking for their sign-off. It grants nothing. */
  record Question(String tool, String text) implements Action {}

  /** Starting a child session, which can do no more than its parent. */
  record Spawn(String tool, Path workspace, String role, String task) implements Action {}

  /** Looking at the caller's own children, or waiting for them. */
  record Observation(String tool, String children) implements Action {}

  /**
   * Reading a logged-in Telegram account.
   *
   * @param account null unless the caller named one
   * @param chat null for all of the account's chats
   */
  record TelegramRead(String tool, @Nullable String account, @Nullable Long chat, String what)
      implements Action {}

  /** Ending something that {@code owner} started. It only ever reduces authority. */
  record Cancel(String tool, String owner, String target) implements Action {}

  /** A tool of a vendor's CLI that touches nothing but the CLI's own notes. */
  record Bookkeeping(String tool) implements Action {}
}
