package dev.reeve.channel.telegram.mtproto;

import dev.reeve.govern.policy.Restriction;
import dev.reeve.record.action.Action;
import dev.reeve.record.session.Confines;
import java.util.Optional;

/** Pins a business chat's session, and its children, to that one conversation of that one owner. */
public record BusinessFence(long owner, long chat) implements Restriction {
  public static final String KIND = "telegram_business";

  /** Telegram's own chat, whose login codes would give the account away. */
  public static final long SERVICE_CHAT = 777_000;

  public static BusinessFence parse(String value) {
    int gap = value.indexOf(' ');
    return new BusinessFence(
        Long.parseLong(value.substring(0, gap)), Long.parseLong(value.substring(gap + 1)));
  }

  public Confines.Fence stored() {
    return new Confines.Fence(KIND, owner + " " + chat);
  }

  @Override
  public Optional<String> refusal(Action action) {
    if (!(action instanceof Action.TelegramRead read)) {
      return Optional.empty();
    }
    if (read.chat() == null) {
      return refused(read.tool() + " reads the whole account");
    }
    if (read.account() != null) {
      return refused("no account may be named");
    }
    return read.chat() == chat ? Optional.empty() : refused("no other chat may be read");
  }

  private static Optional<String> refused(String why) {
    return Optional.of(
        "This session is pinned to one business chat, and "
            + why
            + ". No approval can change that.");
  }
}
