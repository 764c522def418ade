package dev.reeve.agent.tool;

import dev.reeve.govern.gate.PermittedCall;
import dev.reeve.record.journal.Event;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Asks for a sign-in again when an earlier one has lapsed, but not for ever. */
public final class ConsentRounds {
  private static final int MOST = 3;

  private ConsentRounds() {}

  /**
   * Returns only when there is no more to ask, with the last answer.
   *
   * @param card the answer to the card of a name, which parks the turn if that card is new
   */
  public static Event.ApprovalSettled ask(Function<String, Event.ApprovalSettled> card) {
    for (int round = 1; ; round++) {
      Event.ApprovalSettled answer = card.apply(nameOf(round));
      if (round == MOST || answer.status() != Event.ApprovalSettled.Status.APPROVED) {
        return answer;
      }
    }
  }

  /** The answer with which a person has ended this call's wait, other than by signing in. */
  static Optional<Event.ApprovalSettled> refusalOf(PermittedCall call) {
    return IntStream.rangeClosed(1, MOST)
        .mapToObj(round -> call.answer(nameOf(round)))
        .flatMap(Optional::stream)
        .filter(answer -> answer.status() != Event.ApprovalSettled.Status.APPROVED)
        .findFirst();
  }

  private static String nameOf(int round) {
    return "consent-" + round;
  }
}
