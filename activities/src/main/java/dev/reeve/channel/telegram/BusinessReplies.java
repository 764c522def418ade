package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.request.SendMessage;
import dev.reeve.base.json.Json;
import dev.reeve.channel.telegram.markup.Styled;
import dev.reeve.migrations.jooq.tables.records.TelegramConnectionsRecord;
import dev.reeve.record.outbox.Lanes;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Sends a reply on an owner's behalf at most once, or else hands it to the owner. */
final class BusinessReplies {
  private static final Duration WINDOW = Duration.ofHours(24);
  private static final Duration LOOK_EVERY = Duration.ofSeconds(2);

  private final BotApi api;
  private final Post post;
  private final Owners owners;
  private final BusinessChats business;

  BusinessReplies(BotApi api, Post post, Owners owners, BusinessChats business) {
    this.api = api;
    this.post = post;
    this.owners = owners;
    this.business = business;
  }

  void send(Letter.Reply reply, Lanes.Head stored, Sequel sequel)
      throws BotFailure, InterruptedException {
    if (!owners.includes(reply.owner())) {
      return;
    }
    Optional<String> obstacle = obstacle(reply);
    if (obstacle.isPresent()) {
      handOver(reply, obstacle.get(), sequel);
      return;
    }
    String connection =
        business
            .latestConnection(reply.owner())
            .filter(TelegramConnectionsRecord::getCanReply)
            .map(TelegramConnectionsRecord::getConnectionId)
            .orElseThrow(BusinessReplies::disconnected);
    post.lanes().rewrite(stored, Json.write(reply.begun(true)));
    try {
      var _ =
          api.reply(
              new SendMessage(reply.chat(), reply.text())
                  .linkPreviewOptions(Speaker.noPreview())
                  .businessConnectionId(connection));
    } catch (BotFailure failure) {
      boolean isStale =
          failure.mentions("business_connection_invalid")
              || failure.mentions("connection not found");
      if (failure.kind() == BotFailure.Kind.UNKNOWN) {
        handOver(
            reply, "may not have arrived, and was not sent again. " + failure.getMessage(), sequel);
      } else if (failure.isFinal() && !isStale) {
        handOver(
            reply,
            failure.mentions("business_peer_usage_missing")
                ? tooLate()
                : "was not sent. " + failure.getMessage(),
            sequel);
      } else {
        post.lanes().rewrite(stored, Json.write(reply));
        if (isStale) {
          business.markStale(connection);
        }
        throw isStale ? disconnected() : failure;
      }
    }
  }

  private Optional<String> obstacle(Letter.Reply reply) {
    Optional<BusinessChats.Known> chat =
        business.find(reply.owner(), reply.chat()).filter(BusinessChats.Known::answered);
    if (reply.begun()) {
      return Optional.of(
          "may not have arrived, since Reeve stopped while sending it, and was not sent again");
    }
    if (chat.isEmpty()) {
      return Optional.of("was not sent, since that chat is no longer answered");
    }
    if (reply.text().length() > Styled.LONGEST) {
      return Optional.of("was not sent, since it is too long for one message");
    }
    return chat.get().lastHeardAt().plus(WINDOW).isBefore(Instant.now())
        ? Optional.of(tooLate())
        : Optional.empty();
  }

  private void handOver(Letter.Reply reply, String why, Sequel sequel) {
    sequel.say(
        business.controlChat(reply.owner()),
        Styled.plain(
            "This reply to "
                + business.describe(reply.owner(), reply.chat())
                + " "
                + why
                + ":\n\n"
                + reply.text()),
        reply.session());
  }

  private static String tooLate() {
    return "was not sent, since a bot may answer only within 24 hours of a message";
  }

  private static BotFailure disconnected() {
    return new BotFailure(BotFailure.Kind.LATER, "Telegram Business is not connected", LOOK_EVERY);
  }
}
