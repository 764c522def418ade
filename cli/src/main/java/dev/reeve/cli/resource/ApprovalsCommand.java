package dev.reeve.cli.resource;

import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.cli.rest.Api;
import dev.reeve.cli.rest.Client;
import dev.reeve.cli.rest.Decision;
import dev.reeve.cli.screen.Card;
import dev.reeve.cli.screen.Output;
import dev.reeve.cli.screen.Screen;
import dev.reeve.cli.screen.Table;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
    name = "approvals",
    addMethodSubcommands = false,
    description = "What agents are asking for, and standing approvals.")
public final class ApprovalsCommand {
  private final Client client = Client.fromEnvironment();

  /** What approving and denying both take. */
  static final class Answer {
    @Parameters(paramLabel = "ID", description = "The approval.")
    private String id;

    @Option(
        names = "--version",
        paramLabel = "N",
        description =
            "The version that you saw; later waiters get a new card. Needed with several waiters.")
    private @Nullable Long version;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Recorded with the decision.")
    private String reason = "";
  }

  @Command(name = "list", description = "List approvals, newest first.")
  void list(
      @Option(
              names = "--status",
              paramLabel = "STATUS",
              defaultValue = "pending",
              description = "pending (the default), approved, denied, expired, withdrawn or all.")
          String status,
      @Mixin Output output) {
    boolean all = status.equals("all");
    output.list(
        client.api().list(all ? "/approvals" : Api.route("/approvals?status=%s", status)),
        new Table()
            .column("Id", "id")
            .column("Kind", "kind")
            .column("Version", "version")
            .column("Status", "status")
            .column("Waiters", card -> Integer.toString(card.path("waiters").size()))
            .timeColumn("Asked", "createdAt")
            .column("Decided by", card -> card.at("/decision/by").asString(""))
            .column("Subject", "subject"),
        all ? "No approvals." : "No " + status + " approvals.");
  }

  @Command(name = "show", description = "Show an approval in full.")
  void show(
      @Parameters(paramLabel = "ID", description = "The approval.") String id,
      @Mixin Output output) {
    print(card(id), output);
  }

  @Command(name = "approve", description = "Let the action run.")
  void approve(
      @Mixin Answer answer,
      @Option(
              names = "--scope",
              paramLabel = "SCOPE",
              defaultValue = "once",
              description = "once (the default), session, project or always.")
          Decision.Scope scope,
      @Option(
              names = "--prefix",
              paramLabel = "WORDS",
              defaultValue = "",
              description =
                  "With the scope session or project: grant every command that starts so.")
          String prefix,
      @Mixin Output output) {
    decide(answer, new Decision(true, scope, prefix, answer.reason), output);
  }

  @Command(name = "answer", description = "Answer an agent's question.")
  void answer(
      @Parameters(index = "0", paramLabel = "ID", description = "The question.") String id,
      @Parameters(
              index = "1",
              paramLabel = "TEXT",
              description = "Your words, or the number of a choice.")
          String text,
      @Mixin Output output) {
    JsonNode card = card(id);
    if (!Card.isQuestion(card)) {
      throw Failure.invalid("not_a_question", id + " is not a question. Approve or deny it.");
    }
    print(client.decide(id, card.path("version").asLong(0), Decision.answer(card, text)), output);
  }

  @Command(name = "deny", description = "Refuse the action. The agent is told the reason.")
  void deny(@Mixin Answer answer, @Mixin Output output) {
    decide(answer, Decision.deny(answer.reason), output);
  }

  @Command(
      name = "code",
      description = "Get the one-time code with which a Temporal signal can approve.")
  void code(@Mixin Answer answer, @Mixin Output output) {
    long version = answer.version == null ? versionOfLoneWaiter(answer.id) : answer.version;
    var request = Json.MAPPER.createObjectNode().put("version", version);
    if (!answer.reason.isBlank()) {
      request.put("reason", answer.reason);
    }
    JsonNode issued = client.api().post(Api.route("/approvals/%s/code", answer.id), request);
    output.say(issued, issued.path("code").asString(""));
  }

  @Command(name = "grants", description = "List the standing approvals.")
  void grants(@Mixin Output output) {
    output.list(
        client.api().list("/grants"),
        new Table()
            .column("Id", "id")
            .column("Scope", "scope")
            .column(
                "For", grant -> grant.path("owner").asString(grant.path("project").asString("")))
            .timeColumn("Granted", "createdAt")
            .column("Subject", "subject"),
        "No standing approvals.");
  }

  @Command(name = "revoke", description = "End a standing approval.")
  void revoke(
      @Parameters(paramLabel = "GRANT", description = "Its id, from `grants`.") String id,
      @Mixin Output output) {
    client.api().delete(Api.route("/grants/%s", id));
    output.say(Json.MAPPER.createObjectNode().put("revoked", id), "Revoked " + id + ".");
  }

  private void decide(Answer answer, Decision decision, Output output) {
    long version = answer.version == null ? versionOfLoneWaiter(answer.id) : answer.version;
    print(client.decide(answer.id, version, decision), output);
  }

  /** With several waiters, nothing says which of them the user has seen. */
  private long versionOfLoneWaiter(String id) {
    JsonNode card = card(id);
    long version = card.path("version").asLong(0);
    int waiters = card.path("waiters").size();
    if (waiters > 1 && card.path("status").asString("").equals("pending")) {
      Card.print(Screen.err(), card);
      throw Failure.invalid(
          "version_required",
          "This card has %d waiters. To answer for them all, add --version %d"
              .formatted(waiters, version));
    }
    return version;
  }

  private JsonNode card(String id) {
    return client.api().get(Api.route("/approvals/%s", id));
  }

  private static void print(JsonNode card, Output output) {
    output.print(card, screen -> Card.print(screen, card));
  }
}
