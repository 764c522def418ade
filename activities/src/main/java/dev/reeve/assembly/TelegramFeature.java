package dev.reeve.assembly;

import static java.util.Objects.requireNonNullElse;

import dev.reeve.agent.tool.Tool;
import dev.reeve.agent.turn.TurnHook;
import dev.reeve.base.config.TelegramSettings;
import dev.reeve.base.failure.Failure;
import dev.reeve.channel.telegram.Telegram;
import dev.reeve.channel.telegram.mtproto.AccountTool;
import dev.reeve.channel.telegram.mtproto.Accounts;
import dev.reeve.channel.telegram.mtproto.BusinessFence;
import dev.reeve.channel.telegram.mtproto.NativeTdJson;
import dev.reeve.control.cluster.Visits;
import dev.reeve.control.conversation.EventFeed;
import dev.reeve.control.conversation.Stops;
import dev.reeve.control.conversation.Submissions;
import dev.reeve.govern.policy.Restriction;
import dev.reeve.record.journal.History;
import dev.reeve.record.session.HeldTurn;
import dev.reeve.record.session.SessionId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Telegram channel and the tools that read an account. Unless it is configured, it is inert.
 */
public final class TelegramFeature implements Feature {
  private static final Logger log = LoggerFactory.getLogger(TelegramFeature.class);

  private final Foundation foundation;
  private final @Nullable TelegramSettings settings;
  private @Nullable Telegram channel;
  private String whyOff =
      "Telegram is not set up. Add `telegram: {}` to reeve.yaml, set TELEGRAM_BOT_TOKEN, and run `reeve down`.";

  TelegramFeature(Foundation foundation) {
    this.foundation = foundation;
    settings = foundation.resources().config().telegram();
  }

  /** The channel comes last, since it uses the driver that this feature is part of. */
  void connect(
      Submissions submissions, Stops stops, EventFeed feed, McpFeature mcp, Visits visits) {
    if (settings == null) {
      return;
    }
    Resources resources = foundation.resources();
    Records records = foundation.records();
    var core =
        new Telegram.Core(
            foundation.connections().database(),
            foundation.connections().bus(),
            resources.http(),
            records.journal(),
            records.cards(),
            records.decisions(),
            mcp::consents,
            records.sessions(),
            records.budgets(),
            records.pause(),
            resources.brain(),
            resources.site().brain().resolve("roles"),
            foundation.projects(),
            foundation.workplaces(),
            visits,
            submissions,
            stops,
            feed,
            resources.config().timing().heartbeatTimeout());
    try {
      channel = new Telegram(core, settings, resources.site().environment());
    } catch (Failure noToken) {
      whyOff = noToken.getMessage();
      log.warn("Telegram is off. {}", whyOff);
    }
  }

  /** Tries the token and the role, and starts nothing. */
  public static String check(Resources resources, TelegramSettings settings)
      throws InterruptedException {
    String role = resources.brain().role(settings.role()).name();
    return "@%s, with the role %s"
        .formatted(
            Telegram.username(resources.http(), settings, resources.site().environment()), role);
  }

  /** "ok", or what is wrong. Null unless it is configured. */
  public @Nullable String condition() {
    if (settings == null) {
      return null;
    }
    return channel == null ? whyOff : requireNonNullElse(channel.status().problem(), "ok");
  }

  public boolean isOn() {
    return channel != null;
  }

  /** Throws a {@link Failure} that says why it is off. */
  public Telegram channel() {
    if (channel == null) {
      throw Failure.conflict("telegram_off", whyOff);
    }
    return channel;
  }

  /** A client has been given the turn's end, so its owner needs no message. */
  public void witnessed(SessionId session, int turn) {
    if (isOn()) {
      Thread.startVirtualThread(() -> channel().witnessed(session, turn));
    }
  }

  @Override
  public List<Tool> tools() {
    if (settings == null) {
      return List.of();
    }
    String library = settings.tdlib();
    return AccountTool.all(
        new Accounts(foundation.resources().site().home(), () -> new NativeTdJson(library)));
  }

  @Override
  public Map<String, Function<String, Restriction>> fences() {
    return settings == null ? Map.of() : Map.of(BusinessFence.KIND, BusinessFence::parse);
  }

  @Override
  public List<TurnHook> hooks() {
    return settings == null ? List.of() : List.of(new Endings());
  }

  private final class Endings implements TurnHook {
    @Override
    public void ending(DSLContext transaction, HeldTurn turn, History history) {
      if (channel != null) {
        channel.turnEnding(transaction, turn, history.firstSequenceOfTurn());
      }
    }
  }
}
