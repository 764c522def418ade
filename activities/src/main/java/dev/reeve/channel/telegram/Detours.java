package dev.reeve.channel.telegram;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** Brings a session's answer to the owners when its group or topic is closed to the bot. */
final class Detours {
  private final Addresses addresses;

  /** The sessions whose detour has just been explained, so that one note serves all parts. */
  private final Cache<String, Boolean> explained =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofSeconds(30)).build();

  Detours(Addresses addresses) {
    this.addresses = addresses;
  }

  /** Returns false if the letter holds no session's words, or has nowhere else to go. */
  boolean take(Letter letter, BotFailure refusal, Sequel sequel) {
    return switch (letter) {
      case Letter.Say(Place from, var part, String session, _) when session != null ->
          resend(from, session, to -> new Letter.Say(to, part, session, null), refusal, sequel);
      case Letter.Attach(Place from, String session, String name, String text) ->
          resend(from, session, to -> new Letter.Attach(to, session, name, text), refusal, sequel);
      default -> false;
    };
  }

  private boolean resend(
      Place from,
      String session,
      Function<Place, Letter> readdressed,
      BotFailure refusal,
      Sequel sequel) {
    List<Place> places = addresses.insteadOf(from);
    if (!places.isEmpty() && explained.asMap().putIfAbsent(session, true) == null) {
      String note =
          "What follows is from %s, whose own chat did not take it. %s."
              .formatted(session, refusal.getMessage());
      places.forEach(place -> sequel.say(place, note));
    }
    places.stream().map(readdressed).forEach(sequel::send);
    return !places.isEmpty();
  }
}
