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

  Set<Capability> capabilities();

  /** One line for a progress display. It may leave things out, so nobody approves on it. */
  String summary();

  /** The whole action as a person reads it on a card. Equal subjects mean the same action. */
  String subject();

  /** Whether running it a second time is known to change nothing further. */
  default boolean idempotent() {
    return false;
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

    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.START_PROCESS);
    }

    @Override
    public String summary() {
      return "$ " + command.lines().findFirst().orElse("");
    }

    @Override
    public String subject() {
      String network =
          switch (reach) {
            case Reach.None _ -> "no network";
            case Reach.Hosts hosts -> "network to " + String.join(", ", hosts.entries());
            case Reach.Asking _ -> "network to granted hosts only";
            case Reach.Unrestricted open ->
                "unrestricted network"
                    + (open.named().isEmpty() ? "" : " and " + String.join(", ", open.named()));
          };
      return "Run in " + workspace + ", with " + network + ":\n" + command;
    }
  }

  /** Reading one file. */
  record FileRead(String tool, Path workspace, Path path) implements OnFile {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.READ_FILES);
    }

    @Override
    public String summary() {
      return "read " + shownPath();
    }

    @Override
    public String subject() {
      return "Read " + path;
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /** Creating or replacing one file. */
  record FileWrite(String tool, Path workspace, Path path, String content, boolean isOutput)
      implements OnFile {
    public FileWrite(String tool, Path workspace, Path path, String content) {
      this(tool, workspace, path, content, false);
    }

    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.WRITE_FILES);
    }

    @Override
    public String summary() {
      return "write " + shownPath();
    }

    @Override
    public String subject() {
      return "Write " + path + ":\n" + marked('+', content);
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

    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.READ_FILES, Capability.WRITE_FILES);
    }

    @Override
    public String summary() {
      return "edit " + shownPath();
    }

    @Override
    public String subject() {
      return "Edit "
          + path
          + (everywhere ? ", at every occurrence" : "")
          + ":\n"
          + marked('-', oldText)
          + "\n"
          + marked('+', newText);
    }
  }

  /** A call to a tool of an MCP server, with its arguments as canonical JSON. */
  record McpCall(String tool, String server, String host, String name, String arguments)
      implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.CALL_MCP);
    }

    @Override
    public String summary() {
      boolean isLong = arguments.length() > 200;
      return tool
          + " "
          + (isLong
              ? arguments.substring(0, arguments.offsetByCodePoints(0, 100)) + "…"
              : arguments);
    }

    @Override
    public String subject() {
      return "Call " + tool + " with:\n" + arguments;
    }
  }

  /** Text for the standard input of a background process, which {@code command} started. */
  record ProcessInput(
      String tool, Path workspace, String command, String input, Path workspaceInJail)
      implements Action {
    public ProcessInput(String tool, Path workspace, String command, String input) {
      this(tool, workspace, command, input, workspace);
    }

    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.START_PROCESS);
    }

    @Override
    public String summary() {
      return "type " + input.lines().findFirst().orElse("");
    }

    @Override
    public String subject() {
      return "Give the process in "
          + workspace
          + " that runs\n"
          + marked('$', command)
          + "\nthis input:\n"
          + marked('>', input);
    }
  }

  /** Reading what a background process has written. */
  record ProcessRead(String tool, String process) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.START_PROCESS);
    }

    @Override
    public String summary() {
      return "read process " + process;
    }

    @Override
    public String subject() {
      return "Read the output of process " + process;
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /**
   * One connection that a running process opens through the proxy, which adds the named secrets.
   */
  record Connection(String tool, String host, int port, List<String> secrets) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return secrets.isEmpty()
          ? EnumSet.of(Capability.NETWORK_EGRESS)
          : EnumSet.of(Capability.NETWORK_EGRESS, Capability.USE_SECRET);
    }

    /** All that a grant of it covers. */
    public String destination() {
      return (host.contains(":") ? "[" + host + "]" : host)
          + ":"
          + port
          + (secrets.isEmpty() ? "" : " with the secret " + String.join(" and ", secrets));
    }

    @Override
    public String summary() {
      return "connect to " + destination();
    }

    @Override
    public String subject() {
      return "Connect to " + destination();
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
      implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.OPEN_PULL_REQUEST);
    }

    @Override
    public String summary() {
      return "open a pull request: " + title;
    }

    @Override
    public String subject() {
      return "Open a pull request at %s\nCommit %s on the branch %s, into %s\n\n%s\n\n%s"
          .formatted(
              remote, commit, branch, base, marked('|', (title + "\n\n" + body).strip()), diff);
    }

    /** The push is of a fixed commit, and an open request for the branch is reused. */
    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /**
   * Adding to the memory of a project, or with null of the sessions that have none.
   *
   * @param replaces the id of a memory that is then forgotten
   */
  record Remember(String tool, @Nullable String project, String text, @Nullable String replaces)
      implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.noneOf(Capability.class);
    }

    @Override
    public String summary() {
      return "remember: " + text.lines().findFirst().orElse("");
    }

    @Override
    public String subject() {
      return "Remember for %s%s:\n%s"
          .formatted(
              project == null ? "the sessions that have no project" : "the project " + project,
              replaces == null ? "" : ", and forget " + replaces,
              marked('+', text));
    }

    /** A session's text is stored once. */
    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /** Searching the memory of the caller's project. */
  record Recall(String tool, String query) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.noneOf(Capability.class);
    }

    @Override
    public String summary() {
      return "recall: " + query.lines().findFirst().orElse("");
    }

    @Override
    public String subject() {
      return "Search memory for:\n" + marked('>', query);
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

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

    @Override
    public Set<Capability> capabilities() {
      return EnumSet.noneOf(Capability.class);
    }

    @Override
    public String summary() {
      return "propose the branch " + branch + " of the brain";
    }

    @Override
    public String subject() {
      return "%s the brain at %s\nCommit %s on the branch %s\n\n%s"
          .formatted(
              review == Review.CARD ? "Merge into" : "Open a pull request for",
              remote,
              commit,
              branch,
              diff);
    }

    /** Changes that are there already are not made again. */
    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /**
   * A request about an improvement or the marketplace. None activates anything.
   *
   * @param reads whether it only looks
   */
  record Improvement(String tool, boolean reads, String request) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.noneOf(Capability.class);
    }

    @Override
    public String summary() {
      return request.lines().findFirst().orElse("");
    }

    @Override
    public String subject() {
      return request;
    }

    /** One call has one improvement, item or installation, however often it runs. */
    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /** Reading part of an artifact, if it is the caller's to read. */
  record ArtifactRead(String tool, String artifact) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.noneOf(Capability.class);
    }

    @Override
    public String summary() {
      return "read artifact " + artifact;
    }

    @Override
    public String subject() {
      return "Read the artifact " + artifact;
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /** Putting a question to a person, or asking for their sign-off. It grants nothing. */
  record Question(String tool, String text) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.noneOf(Capability.class);
    }

    @Override
    public String summary() {
      return "ask: " + text.lines().findFirst().orElse("");
    }

    @Override
    public String subject() {
      return "Ask:\n" + text;
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /** Starting a child session, which can do no more than its parent. */
  record Spawn(String tool, Path workspace, String role, String task) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.SPAWN_CHILD);
    }

    @Override
    public String summary() {
      return "spawn " + role + ": " + task.lines().findFirst().orElse("");
    }

    @Override
    public String subject() {
      return "Start a child of the role " + role + " in " + workspace + ":\n" + marked('>', task);
    }

    /** One call has one child, however often it runs. */
    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /** Looking at the caller's own children, or waiting for them. */
  record Observation(String tool, String children) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.SPAWN_CHILD);
    }

    @Override
    public String summary() {
      return "observe " + children;
    }

    @Override
    public String subject() {
      return "Observe " + children;
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /**
   * Reading a logged-in Telegram account.
   *
   * @param account null unless the caller named one
   * @param chat null for all of the account's chats
   */
  record TelegramRead(String tool, @Nullable String account, @Nullable Long chat, String what)
      implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.of(Capability.READ_TELEGRAM);
    }

    @Override
    public String summary() {
      return "read Telegram" + (chat == null ? "" : " chat " + chat);
    }

    @Override
    public String subject() {
      return "Read %s, from %s of the Telegram account%s"
          .formatted(
              what,
              chat == null ? "all chats" : "the chat " + chat,
              account == null ? "" : " " + account);
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /** Ending something that {@code owner} started. It only ever reduces authority. */
  record Cancel(String tool, String owner, String target) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.noneOf(Capability.class);
    }

    @Override
    public String summary() {
      return "cancel " + target;
    }

    @Override
    public String subject() {
      return "Cancel " + target + " of " + owner;
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

  /** A tool of a vendor's CLI that touches nothing but the CLI's own notes. */
  record Bookkeeping(String tool) implements Action {
    @Override
    public Set<Capability> capabilities() {
      return EnumSet.noneOf(Capability.class);
    }

    @Override
    public String summary() {
      return tool;
    }

    @Override
    public String subject() {
      return "Use " + tool;
    }

    @Override
    public boolean idempotent() {
      return true;
    }
  }

  private static String marked(char mark, String text) {
    return mark + text.replace("\n", "\n" + mark);
  }
}
