package dev.reeve.channel.telegram;

import com.pengrad.telegrambot.model.request.InlineKeyboardButton;
import com.pengrad.telegrambot.model.request.InlineKeyboardMarkup;
import dev.reeve.base.text.Hidden;
import dev.reeve.channel.telegram.Press.Choice;
import dev.reeve.channel.telegram.markup.Styled;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.ApprovalRequest;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A card as one message.
 *
 * @param attached for a subject that does not fit, whether it was delivered as a file
 */
record CardView(Approval card, List<String> askers, boolean attached) {
  /** With all else on it at its longest, the message is still within Telegram's limit. */
  private static final int LONGEST_BODY = 3_000;

  static final int MOST_ASKERS = 3;

  private static String subjectOf(Approval card) {
    var whole = new StringBuilder(card.subject());
    // A question's is only there to keep it from being shared.
    if (card.scenario() != null && card.kind() != ApprovalRequest.Kind.QUESTION) {
      whole.append("\n\nScenario: ").append(card.scenario());
    }
    for (int i = 0; i < card.choices().size(); i++) {
      whole.append(i == 0 ? "\n\n" : "\n").append(i + 1).append(". ").append(card.choices().get(i));
    }
    return Hidden.spelledOut(whole.toString());
  }

  /** The reason of a sign-off is the agent's own, and may be what the decision turns on. */
  static boolean fits(Approval card) {
    return subjectOf(card).length() + line(card.reason(), Integer.MAX_VALUE).length()
        <= LONGEST_BODY;
  }

  static String whole(Approval card) {
    return "Why: " + line(card.reason(), Integer.MAX_VALUE) + "\n\n" + subjectOf(card);
  }

  static String fileName(Approval card) {
    return card.id() + ".txt";
  }

  Styled.Part message() {
    var text = new Styled().bold(title()).text(" ").code(card.id()).text("\n");
    askers.forEach(asker -> text.text("From: " + line(asker, 160) + "\n"));
    text.block(fits(card) ? subjectOf(card) : Styled.cut(subjectOf(card), 600)).text("\n");
    if (!fits(card)) {
      text.bold(
          attached
              ? "This is only the start. Read all of it in " + fileName(card) + ", above.\n"
              : "This is only the start, and the rest could not be sent. Read and answer it with: reeve approvals show "
                  + card.id()
                  + "\n");
    }
    text.text("Why: " + line(card.reason(), fits(card) ? LONGEST_BODY : 400) + "\n");
    if (card.status() != Approval.Status.PENDING) {
      return text.bold(outcome(card)).parts().getFirst();
    }
    int waiting = card.waiters().size();
    text.text(
        "Waiting: " + waiting + (waiting == 1 ? " call" : " calls, and each will go on") + "\n");
    if (card.expiresAt() != null) {
      text.text("Expires: " + card.expiresAt().truncatedTo(ChronoUnit.SECONDS) + "\n");
    }
    return text.text(hint()).parts().getFirst();
  }

  @Nullable InlineKeyboardMarkup buttons() {
    if (card.status() != Approval.Status.PENDING) {
      return null;
    }
    if (!fits(card) && !attached) {
      return row(button(Choice.DENY, "Deny"));
    }
    return switch (card.kind()) {
      case ACTION -> lasting("Always");
      case HOST -> lasting("Always in this project");
      case REGISTRIES ->
          row(
                  button(Choice.SESSION, "For this session"),
                  button(Choice.ALWAYS, "Always in this project"))
              .addRow(button(Choice.DENY, "Deny"));
      case REPEAT, SIGN_OFF, BUDGET, LOOP ->
          row(button(Choice.ONCE, "Approve once"), button(Choice.DENY, "Deny"));
      case QUESTION -> choices().addRow(button(Choice.DENY, "Decline to answer"));
      case OAUTH_CONSENT -> row(button(Choice.SIGN_IN, "Sign in"), button(Choice.DENY, "Deny"));
    };
  }

  static String outcome(Approval card) {
    Approval.Decision decision = card.decision();
    String state =
        switch (card.status()) {
          case PENDING -> "Pending";
          case APPROVED -> card.kind() == ApprovalRequest.Kind.QUESTION ? "Answered" : "Approved";
          case DENIED -> "Denied";
          case EXPIRED -> "Expired";
          case WITHDRAWN -> "Withdrawn: nobody waits for it any more";
        };
    if (decision == null) {
      return state;
    }
    String scope =
        switch (decision.scope()) {
          case ONCE -> "";
          case SESSION -> " for the session";
          case PROJECT -> " for the project";
          case ALWAYS -> " always";
        };
    return state
        + scope
        + " by "
        + line(decision.by(), 40)
        + (decision.reason() == null ? "" : ": " + line(decision.reason(), 200));
  }

  private String title() {
    return switch (card.kind()) {
      case ACTION, HOST, REGISTRIES -> "Approval";
      case REPEAT -> "Run it again?";
      case QUESTION -> "Question";
      case SIGN_OFF -> "Sign-off";
      case BUDGET -> "Budget";
      case LOOP -> "Going in circles?";
      case OAUTH_CONSENT -> "Sign-in";
    };
  }

  private String hint() {
    return switch (card.kind()) {
      case QUESTION -> "Reply to this message with your answer.";
      case OAUTH_CONSENT -> "If the last page of the sign-in does not load, send its address here.";
      case ACTION, HOST, REGISTRIES, REPEAT, SIGN_OFF, BUDGET, LOOP ->
          "A reply to this message refuses it, with your words as the reason.";
    };
  }

  private InlineKeyboardMarkup choices() {
    var markup = new InlineKeyboardMarkup();
    for (int i = 0; i < card.choices().size(); i++) {
      markup.addRow(
          new Press(card.id(), card.version(), Choice.PICK, i)
              .button((i + 1) + ". " + line(card.choices().get(i), 40)));
    }
    return markup;
  }

  private InlineKeyboardMarkup lasting(String always) {
    return row(button(Choice.ONCE, "Approve once"), button(Choice.DENY, "Deny"))
        .addRow(button(Choice.SESSION, "For this session"), button(Choice.ALWAYS, always));
  }

  private static InlineKeyboardMarkup row(InlineKeyboardButton... buttons) {
    return new InlineKeyboardMarkup(buttons);
  }

  private InlineKeyboardButton button(Choice choice, String label) {
    return new Press(card.id(), card.version(), choice, 0).button(label);
  }

  /** So that nothing in it can pose as another line of the card. */
  private static String line(String text, int longest) {
    return Styled.cut(Hidden.spelledOut(text).replace("\n", " ↵ "), longest);
  }
}
