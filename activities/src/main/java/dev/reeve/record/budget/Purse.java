package dev.reeve.record.budget;

import dev.reeve.record.approval.ApprovalRequest;
import java.time.LocalDate;
import java.util.List;

/**
 * One of a role's limits, for one turn, session or day. Each approved card adds as much again.
 *
 * @param key of the role's {@code budget} setting
 * @param span what it is for, in words that no other purse of the role shares
 */
record Purse(String role, String key, String span, Limits limits) {
  static Purse ofTurn(Spender.Payer payer, String session, int turn) {
    return new Purse(
        payer.role(), "turn", "turn " + turn + " of " + named(session), payer.budget().turn());
  }

  static Purse ofSession(Spender.Payer payer, String session) {
    return new Purse(payer.role(), "session", named(session), payer.budget().session());
  }

  static Purse ofDay(String role, Budget budget, LocalDate day) {
    return new Purse(role, "day", day + " (UTC)", budget.day());
  }

  static Purse ofRole(String role, Budget budget) {
    return new Purse(role, "role", "all time", budget.role());
  }

  /** What the stored JSON of a card for this session or one of its turns contains, and no other. */
  static String mentionOf(String session) {
    return named(session) + ".\\n";
  }

  /** What is no session, such as a plan, spends under its owner's name. */
  private static String named(String session) {
    return session.contains("/") ? "the " + session.replace('/', ' ') : "the session " + session;
  }

  /** All who find it empty after the same number of refills ask the same, and share the card. */
  ApprovalRequest card(int refills, String reached) {
    return new ApprovalRequest(
        ApprovalRequest.Kind.BUDGET,
        "The role %s has used %s budget for %s.\nAllow as much again: %s."
            .formatted(
                role, refills == 0 ? "its" : (refills + 1) + " times its", span, limits.inWords()),
        null,
        List.of(),
        List.of(),
        "It has reached " + reached + ".");
  }

  String refusal(String reached) {
    return "The role %s has used its budget of %s for %s. To go on, raise budget.%s in brain/roles/%s.md and send another message."
        .formatted(role, reached, span, key, role);
  }
}
