package dev.reeve.record.action;

/**
 * How each action reads. Journals and grants hold digests of subjects, so a subject that is worded
 * anew no longer matches what a person approved.
 */
final class Wording {
  private Wording() {}

  static String summary(Action action) {
    return switch (action) {
      case Action.Command it -> "$ " + firstLine(it.command());
      case Action.FileRead it -> "read " + it.shownPath();
      case Action.FileWrite it -> "write " + it.shownPath();
      case Action.FileEdit it -> "edit " + it.shownPath();
      case Action.McpCall it -> it.tool() + " " + shortened(it.arguments());
      case Action.ProcessInput it -> "type " + firstLine(it.input());
      case Action.ProcessRead it -> "read process " + it.process();
      case Action.Connection it -> "connect to " + it.destination();
      case Action.PullRequest it -> "open a pull request: " + it.title();
      case Action.Remember it -> "remember: " + firstLine(it.text());
      case Action.Recall it -> "recall: " + firstLine(it.query());
      case Action.Proposal it -> "propose the branch " + it.branch() + " of the brain";
      case Action.Improvement it -> firstLine(it.request());
      case Action.ArtifactRead it -> "read artifact " + it.artifact();
      case Action.Question it -> "ask: " + firstLine(it.text());
      case Action.Spawn it -> "spawn " + it.role() + ": " + firstLine(it.task());
      case Action.Observation it -> "observe " + it.children();
      case Action.TelegramRead it ->
          "read Telegram" + (it.chat() == null ? "" : " chat " + it.chat());
      case Action.Cancel it -> "cancel " + it.target();
      case Action.Bookkeeping it -> it.tool();
    };
  }

  static String subject(Action action) {
    return switch (action) {
      case Action.Command it ->
          "Run in " + it.workspace() + ", with " + network(it.reach()) + ":\n" + it.command();
      case Action.FileRead it -> "Read " + it.path();
      case Action.FileWrite it -> "Write " + it.path() + ":\n" + marked('+', it.content());
      case Action.FileEdit it ->
          "Edit %s%s:\n%s\n%s"
              .formatted(
                  it.path(),
                  it.everywhere() ? ", at every occurrence" : "",
                  marked('-', it.oldText()),
                  marked('+', it.newText()));
      case Action.McpCall it -> "Call " + it.tool() + " with:\n" + it.arguments();
      case Action.ProcessInput it ->
          "Give the process in %s that runs\n%s\nthis input:\n%s"
              .formatted(it.workspace(), marked('$', it.command()), marked('>', it.input()));
      case Action.ProcessRead it -> "Read the output of process " + it.process();
      case Action.Connection it -> "Connect to " + it.destination();
      case Action.PullRequest it ->
          "Open a pull request at %s\nCommit %s on the branch %s, into %s\n\n%s\n\n%s"
              .formatted(
                  it.remote(),
                  it.commit(),
                  it.branch(),
                  it.base(),
                  marked('|', (it.title() + "\n\n" + it.body()).strip()),
                  it.diff());
      case Action.Remember it ->
          "Remember for %s%s:\n%s"
              .formatted(
                  it.project() == null
                      ? "the sessions that have no project"
                      : "the project " + it.project(),
                  it.replaces() == null ? "" : ", and forget " + it.replaces(),
                  marked('+', it.text()));
      case Action.Recall it -> "Search memory for:\n" + marked('>', it.query());
      case Action.Proposal it ->
          "%s the brain at %s\nCommit %s on the branch %s\n\n%s"
              .formatted(
                  it.review() == Action.Proposal.Review.CARD
                      ? "Merge into"
                      : "Open a pull request for",
                  it.remote(),
                  it.commit(),
                  it.branch(),
                  it.diff());
      case Action.Improvement it -> it.request();
      case Action.ArtifactRead it -> "Read the artifact " + it.artifact();
      case Action.Question it -> "Ask:\n" + it.text();
      case Action.Spawn it ->
          "Start a child of the role %s in %s:\n%s"
              .formatted(it.role(), it.workspace(), marked('>', it.task()));
      case Action.Observation it -> "Observe " + it.children();
      case Action.TelegramRead it ->
          "Read %s, from %s of the Telegram account%s"
              .formatted(
                  it.what(),
                  it.chat() == null ? "all chats" : "the chat " + it.chat(),
                  it.account() == null ? "" : " " + it.account());
      case Action.Cancel it -> "Cancel " + it.target() + " of " + it.owner();
      case Action.Bookkeeping it -> "Use " + it.tool();
    };
  }

  private static String network(Reach reach) {
    return switch (reach) {
      case Reach.None _ -> "no network";
      case Reach.Hosts hosts -> "network to " + String.join(", ", hosts.entries());
      case Reach.Asking _ -> "network to granted hosts only";
      case Reach.Unrestricted open ->
          "unrestricted network"
              + (open.named().isEmpty() ? "" : " and " + String.join(", ", open.named()));
    };
  }

  private static String firstLine(String text) {
    return text.lines().findFirst().orElse("");
  }

  private static String shortened(String text) {
    return text.length() > 200 ? text.substring(0, text.offsetByCodePoints(0, 100)) + "…" : text;
  }

  private static String marked(char mark, String text) {
    return mark + text.replace("\n", "\n" + mark);
  }
}
