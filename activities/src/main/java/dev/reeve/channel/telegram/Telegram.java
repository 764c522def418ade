package dev.reeve.channel.telegram;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.config.TelegramSettings;
import dev.reeve.base.db.Database;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.http.Http;
import dev.reeve.base.lease.Leases;
import dev.reeve.base.redis.Bus;
import dev.reeve.control.cluster.Visits;
import dev.reeve.control.conversation.EventFeed;
import dev.reeve.control.conversation.Stops;
import dev.reeve.control.conversation.Submissions;
import dev.reeve.record.approval.Cards;
import dev.reeve.record.approval.Decisions;
import dev.reeve.record.budget.Budgets;
import dev.reeve.record.budget.Pause;
import dev.reeve.record.journal.Journal;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.SessionId;
import dev.reeve.record.session.Sessions;
import dev.reeve.resource.brain.Brain;
import dev.reeve.resource.oauth.Consents;
import dev.reeve.resource.project.Projects;
import dev.reeve.resource.project.Workplaces;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The Telegram channel of one bot, as the rest of Reeve sees it. */
public final class Telegram {
  /**
   * What the channel uses of the runtime.
   *
   * @param leaseTerm for which a dead process keeps the bot to itself
   */
  public record Core(
      Database database,
      Bus bus,
      Http http,
      Journal journal,
      Cards cards,
      Decisions decisions,
      Supplier<Consents> consents,
      Sessions sessions,
      Budgets budgets,
      Pause pause,
      Brain brain,
      Path roles,
      Projects projects,
      Workplaces workplaces,
      Visits visits,
      Submissions submissions,
      Stops stops,
      EventFeed feed,
      Duration leaseTerm) {}

  /** How updates come in. */
  public enum Mode {
    POLLING,
    WEBHOOK
  }

  /**
   * How the channel is doing.
   *
   * @param queued the updates and messages that wait in the outbox
   */
  public record Status(
      @Nullable String username,
      Mode mode,
      boolean healthy,
      @Nullable String problem,
      List<Owners.Owner> owners,
      int queued) {}

  /** The link opens the bot with the code filled in. */
  public record Pairing(String code, @Nullable String link, Instant expiresAt) {}

  private final Database database;
  private final BotApi api;
  private final Post post;
  private final Owners owners;
  private final Health health;
  private final Updates updates;
  private final BusinessChats business;
  private final Reports reports;
  private final Station station;
  private final Leases leases;
  private final Mode mode;

  /**
   * Starts nothing.
   *
   * @throws Failure if the environment has no usable token
   */
  public Telegram(Core core, TelegramSettings settings, Map<String, String> environment) {
    database = core.database();
    api = new BotApi(core.http(), settings, environment);
    long bot = api.id();
    mode = settings.webhookUrl() == null ? Mode.POLLING : Mode.WEBHOOK;
    post = new Post(database, core.bus(), bot);
    owners = new Owners(database, settings.owners());
    health = new Health(database, bot);
    leases = new Leases(database, core.leaseTerm());
    updates = new Updates(database, post, bot);
    business = new BusinessChats(database, settings.business(), bot);
    var chats = new Chats(database, bot);
    var speaker = new Speaker(api);
    var addresses = new Addresses(database, owners, chats, business);
    var copies = new CardCopies(database, core.cards(), post, speaker, addresses, bot);
    var answers = new CardAnswers(core.cards(), core.decisions(), core.consents(), copies);
    var files = new SessionFiles(api, speaker, core.workplaces(), core.visits());
    var desk = new BusinessDesk(core, api, owners, chats, business, settings.business().role());
    var messages =
        new OwnerMessages(
            chats,
            new Commands(core, chats, copies, health),
            answers,
            files,
            core,
            settings.role());
    reports = new Reports(post, core.journal(), chats, owners, addresses, files, desk);
    var couriers =
        new Couriers(
            new Reception(api, owners, messages, answers, desk),
            reports,
            speaker,
            files,
            copies,
            new BusinessReplies(api, post, owners, business),
            new Detours(addresses));
    station =
        new Station(
            leases,
            post,
            new Listener(api, updates, health, settings.webhookUrl()),
            copies,
            new Progress(core, api, chats, owners),
            new Dispatcher(database, post, couriers));
  }

  /**
   * Asks Telegram whose token it is. That disturbs no process that has the bot.
   *
   * @throws Failure if there is no token, or Telegram does not take it
   */
  public static String username(
      Http http, TelegramSettings settings, Map<String, String> environment)
      throws InterruptedException {
    try {
      return new BotApi(http, settings, environment).username();
    } catch (BotFailure failure) {
      throw Failure.unavailable(
          "telegram_unusable",
          "%s. Check %s and telegram.api-url."
              .formatted(failure.getMessage(), settings.tokenEnv()));
    }
  }

  /** Takes the bot over whenever no other process has it, until it is interrupted. */
  public void serve() throws InterruptedException {
    station.serve();
  }

  /** Within the transaction that ends a turn, whose events start at the sequence {@code from}. */
  public void turnEnding(DSLContext transaction, HeldTurn turn, long from) {
    // A child reports to its parent, and a step to its run.
    if (turn.style().root() == null && turn.style().runPlace() == null) {
      reports.expect(transaction, turn.session(), turn.number(), from);
    }
  }

  /** A client has been given the turn's end, so it was not unattended. */
  public void witnessed(SessionId session, int turn) {
    reports.witnessed(session, turn);
  }

  /** Queues plain text for each owner's private chat. */
  public void tell(String text) {
    List<Place> places = owners.privateChats();
    if (places.isEmpty()) {
      throw Failure.conflict("no_owner", "The bot has no owner. Run `reeve telegram pair`.");
    }
    var sequel = new Sequel(post);
    places.forEach(place -> sequel.say(place, text));
    sequel.applyTo(database.sql());
    post.announce();
  }

  public Status status() {
    Optional<String> problem =
        leases.isTaken(post.name())
            ? health.problem()
            : Optional.of("No worker holds the bot, so nothing is heard or sent.");
    return new Status(
        health.username().orElse(null),
        mode,
        problem.isEmpty(),
        problem.orElse(null),
        owners.list(),
        post.lanes().count());
  }

  public Pairing pair() {
    String code = owners.newCode();
    return new Pairing(
        code,
        health.username().map(name -> "https://t.me/" + name + "?start=" + code).orElse(null),
        Instant.now().plus(Owners.CODE_LIFE));
  }

  public void unpair(long user) {
    owners.remove(user);
  }

  public List<BusinessChats.Known> businessChats() {
    return business.list();
  }

  public BusinessChats.Known choose(long owner, long chat, boolean answered) {
    return business.choose(owner, chat, answered);
  }

  public boolean isWebhookSecret(@Nullable String secret) {
    return mode == Mode.WEBHOOK
        && secret != null
        && MessageDigest.isEqual(secret.getBytes(UTF_8), api.webhookSecret().getBytes(UTF_8));
  }

  /** Returns once the update is durable. */
  public void receive(JsonNode update) {
    if (!update.path("update_id").isIntegralNumber()
        || !update.path("update_id").canConvertToLong()) {
      throw Failure.invalid("invalid_request", "update_id is required.");
    }
    updates.store(List.of(update));
  }
}
