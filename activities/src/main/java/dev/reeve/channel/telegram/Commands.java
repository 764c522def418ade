package dev.reeve.channel.telegram;

import static java.util.Objects.requireNonNullElse;

import com.pengrad.telegrambot.model.BotCommand;
import com.pengrad.telegrambot.model.User;
import dev.reeve.base.db.Paging;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.migrations.jooq.tables.records.TelegramChatsRecord;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.budget.Spending;
import dev.reeve.record.journal.Usage;
import dev.reeve.record.session.Session;
import dev.reeve.record.session.SessionId;
import dev.reeve.resource.project.Project;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The commands that an owner can give in a chat. */
final class Commands {
  private static final int MOST_CARDS = 10;
  private static final String NO_PROJECT = "none";

  private final Telegram.Core core;
  private final Chats chats;
  private final CardCopies copies;
  private final Health health;

  Commands(Telegram.Core core, Chats chats, CardCopies copies, Health health) {
    this.core = core;
    this.chats = chats;
    this.copies = copies;
    this.health = health;
  }

  static BotCommand[] menu() {
    return new BotCommand[] {
      new BotCommand("new", "Start a new session here"),
      new BotCommand("stop", "End the current turn"),
      new BotCommand("status", "Show this session"),
      new BotCommand("role", "List the roles, or start a session with one"),
      new BotCommand("project", "List the projects, or start a session in one"),
      new BotCommand("approvals", "Show the cards that wait"),
      new BotCommand("usage", "Show what has been spent")
    };
  }

  static boolean knows(Command command) {
    return Arrays.stream(menu()).anyMatch(item -> item.command().equals(command.name()));
  }

  static String help() {
    return "Write a task, and an agent takes it up. Write again to steer it.\n"
        + Arrays.stream(menu())
            .map(item -> "\n/" + item.command() + " - " + item.description())
            .collect(Collectors.joining());
  }

  void run(Command command, TelegramChatsRecord chat, User owner, Sequel sequel)
      throws InterruptedException {
    if (command.bot() != null
        && !health.username().map(command.bot()::equalsIgnoreCase).orElse(true)) {
      return;
    }
    String argument = command.argument();
    String answer =
        switch (command.name()) {
          case "new" ->
              renew(chat, owner, chat.getRole(), chat.getProject(), sequel)
                  + (argument.isEmpty() ? "" : " Send the task as a message of its own.");
          case "stop" -> stop(chat);
          case "status" -> status(chat);
          case "role" ->
              argument.isEmpty()
                  ? choices("role", chat.getRole(), core.brain().roleNames())
                  : renew(
                      chat, owner, core.brain().role(argument).name(), chat.getProject(), sequel);
          case "project" ->
              argument.isEmpty()
                  ? choices(
                      "project", requireNonNullElse(chat.getProject(), NO_PROJECT), projectNames())
                  : renew(chat, owner, chat.getRole(), project(argument), sequel);
          case "approvals" -> approvals(Place.of(chat), owner.id(), sequel);
          case "usage" -> usage(chat);
          case "start", "help" -> help();
          default -> "There is no command /" + command.name() + ".\n\n" + help();
        };
    sequel.say(Place.of(chat), answer);
  }

  private String renew(
      TelegramChatsRecord chat, User owner, String role, @Nullable String project, Sequel sequel) {
    sequel.change(transaction -> chats.renew(transaction, chat, owner.id(), role, project));
    return "New session, with "
        + setting(role, project)
        + "."
        + busy(chat)
            .map(old -> " The turn of " + old.id() + " goes on, and will report here.")
            .orElse("");
  }

  /** The turn's own ending says that it has stopped. */
  private String stop(TelegramChatsRecord chat) throws InterruptedException {
    List<String> busy = chats.busyIn(Place.of(chat));
    for (String session : busy) {
      core.stops().stop(new SessionId(session), null);
    }
    return busy.isEmpty() ? "No turn is running here." : "";
  }

  private String status(TelegramChatsRecord chat) {
    String state =
        session(chat)
            .map(session ->
                "is %s%s, at turn %d"
                    .formatted(Words.of(session.status()), waitOf(session), session.turn()))
            .orElse("is idle, with no turn yet");
    return "Session %s %s, with %s.\nCards that wait: %d."
        .formatted(
            chat.getSessionId(),
            state,
            setting(chat.getRole(), chat.getProject()),
            core.cards().countPending());
  }

  static String waitOf(Session session) {
    if (session.approvalId() != null) {
      return " for " + session.approvalId();
    }
    return (session.waitingUntil() == null
            ? ""
            : " until " + session.waitingUntil().truncatedTo(ChronoUnit.SECONDS))
        + (session.waitingReason() == null ? "" : " (" + session.waitingReason() + ")");
  }

  private String approvals(Place asked, long owner, Sequel sequel) {
    List<Approval> pending =
        core.cards().list(Approval.Status.PENDING, Paging.of(null, MOST_CARDS)).items();
    if (pending.isEmpty()) {
      return "No cards wait.";
    }
    String note = "";
    for (Approval card : pending.reversed()) {
      Place place = copies.placeFor(card, asked, owner);
      sequel.change(transaction -> copies.add(transaction, card.id(), place));
      if (!place.equals(asked)) {
        note = "The cards of other chats go to your private chat with the bot. ";
      }
    }
    int more = core.cards().countPending() - pending.size();
    return more > 0 ? note + more + " older cards wait too. Answer these, and ask again." : note;
  }

  private String usage(TelegramChatsRecord chat) {
    Spending.Report today =
        core.budgets().spending().report(Spending.By.ROLE, core.budgets().today());
    return "This session: "
        + Reports.cost(session(chat).map(Session::usage).orElse(Usage.NONE))
        + "\nToday: "
        + cost(today.total())
        + today.items().stream()
            .map(role -> "\n• " + role.name() + ": " + cost(role))
            .collect(Collectors.joining());
  }

  private static String cost(Spending.Row spent) {
    return Reports.cost(spent.microUsd(), spent.unpricedCalls(), spent.calls(), spent.tokens());
  }

  private List<String> projectNames() {
    return Stream.concat(
            core.projects().list(Paging.of(null, null)).items().stream()
                .map(Project::name)
                .sorted(),
            Stream.of(NO_PROJECT))
        .toList();
  }

  private @Nullable String project(String name) {
    return name.equals(NO_PROJECT) ? null : core.projects().usable(name).name();
  }

  private static String choices(String kind, String current, List<String> names) {
    return "The %s is %s. /%s NAME starts a session with one of these:\n%s"
        .formatted(kind, current, kind, String.join("\n", names));
  }

  private static String setting(String role, @Nullable String project) {
    return "the role "
        + role
        + " and "
        + (project == null ? "no project" : "the project " + project);
  }

  private Optional<Session> busy(TelegramChatsRecord chat) {
    return session(chat).filter(session -> session.status() != Session.Status.IDLE);
  }

  private Optional<Session> session(TelegramChatsRecord chat) {
    try {
      return Optional.of(core.sessions().get(new SessionId(chat.getSessionId())));
    } catch (Failure _) {
      return Optional.empty();
    }
  }
}
