package dev.reeve.e2e.release;

import dev.reeve.e2e.outside.Call;
import dev.reeve.e2e.outside.Prompt;
import dev.reeve.e2e.outside.Reply;
import dev.reeve.e2e.rig.Card;
import dev.reeve.e2e.rig.Reeve;
import dev.reeve.e2e.rig.Session;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A role whose model runs each message that starts with "$ ", and answers with the output. */
final class Errands {
  static final String ROLE = "errands";

  private Errands() {}

  /** A command that starts with {@code touch} needs approval. */
  static void install(Reeve reeve) {
    reeve.provider().named(ROLE, Errands::reply);
    reeve
        .machine()
        .write(
            reeve.roleFile(ROLE),
            """
            ---
            runtime: native:chat/errands
            profile: autonomous
            rules:
              - { command: touch, effect: ask }
            ---
            You run errands.
            """);
  }

  static Reply reply(Prompt prompt) {
    List<String> commands =
        prompt.userTexts().stream()
            .flatMap(String::lines)
            .filter(line -> line.startsWith("$ "))
            .toList();
    List<String> results = prompt.toolResults();
    return results.size() < commands.size()
        ? Reply.calls(Call.shell(commands.get(results.size()).substring(2)))
        : Reply.say(results.getLast());
  }

  static Session session(Reeve reeve, String id) {
    return new Session(reeve.api(), id, ROLE, Optional.empty());
  }

  /** Makes a git repository with one commit, which has {@code prices.txt}. */
  static void repository(Reeve reeve, Path directory) {
    reeve.machine().write(directory.resolve("prices.txt"), "tea 3\n");
    String script =
        "cd \"$0\" && git init -q --template= -b main && git add . &&"
            + " git -c user.name=Test -c user.email=test@example.com commit -qm 'Add prices'";
    reeve.machine().run("sh", "-c", script, directory.toString()).expect(0);
  }

  static Card parkInWorktree(Session session, String text) {
    var message =
        Map.of(
            "text",
            text,
            "role",
            ROLE,
            "project",
            session.project().orElseThrow(),
            "worktree",
            true);
    session.api().post(session.path() + "/messages", message).expect(202);
    return session.awaitCard(1);
  }
}
