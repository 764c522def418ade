package dev.reeve.channel.telegram;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.reeve.base.json.Json;
import dev.reeve.record.outbox.Lanes;

/** Gives each letter to whoever deals with its kind. */
record Couriers(
    Reception reception,
    Reports reports,
    Speaker speaker,
    SessionFiles files,
    CardCopies cards,
    BusinessReplies replies,
    Detours detours) {

  /** It is safe to repeat. */
  void deliver(Lanes.Head stored, Sequel sequel) throws BotFailure, InterruptedException {
    Letter letter = Json.read(stored.payload(), Letter.class);
    try {
      deliver(letter, stored, sequel);
    } catch (BotFailure failure) {
      if (failure.isFinal() && detours.take(letter, failure, sequel)) {
        return;
      }
      if (!failure.isFinal() && letter instanceof Letter.ToChat held) {
        cards.heldUp(held.chat(), failure);
      }
      throw failure;
    }
  }

  private void deliver(Letter letter, Lanes.Head stored, Sequel sequel)
      throws BotFailure, InterruptedException {
    switch (letter) {
      case Letter.Incoming update -> {
        reception.handle(update, stored, sequel);
        // A wait for admission that a shutdown cuts off looks like a refusal, and is none.
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
      }
      case Letter.Ended turn -> reports.report(turn, sequel);
      case Letter.Say words ->
          speaker.say(
              words.place(),
              words.part(),
              words.offer() == null ? null : BusinessDesk.offer(words.offer()));
      case Letter.Upload file -> files.upload(file, stored.attempts(), sequel);
      case Letter.Attach text ->
          speaker.attach(text.place(), text.name(), text.text().getBytes(UTF_8));
      case Letter.Draw card -> cards.draw(card);
      case Letter.Adopt stray -> cards.adopt(stray, sequel);
      case Letter.Reply reply -> replies.send(reply, stored, sequel);
    }
  }
}
