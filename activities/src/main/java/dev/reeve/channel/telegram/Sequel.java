package dev.reeve.channel.telegram;

import dev.reeve.channel.telegram.markup.Styled;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** What follows from a letter. It commits with the letter's removal, and so happens once. */
final class Sequel {
  private final Post post;
  private final List<Consumer<DSLContext>> steps = new ArrayList<>();

  Sequel(Post post) {
    this.post = post;
  }

  void change(Consumer<DSLContext> step) {
    steps.add(step);
  }

  void send(Letter letter) {
    steps.add(transaction -> post.add(transaction, letter));
  }

  void say(Place place, String text) {
    say(place, Styled.plain(text), null);
  }

  /** Naming the session that the words come from lets its deletion remove them. */
  void say(Place place, Styled text, @Nullable String session) {
    text.parts().forEach(part -> send(new Letter.Say(place, part, session, null)));
  }

  void applyTo(DSLContext transaction) {
    steps.forEach(step -> step.accept(transaction));
  }
}
