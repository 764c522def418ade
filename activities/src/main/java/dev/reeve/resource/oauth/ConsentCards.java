package dev.reeve.resource.oauth;

import static dev.reeve.migrations.jooq.Tables.APPROVALS;
import static dev.reeve.migrations.jooq.Tables.WAITERS;

import dev.reeve.base.db.Database;
import dev.reeve.base.db.Words;
import dev.reeve.base.failure.Failure;
import dev.reeve.base.json.Json;
import dev.reeve.record.approval.Approval;
import dev.reeve.record.approval.ApprovalRequest;
import dev.reeve.record.approval.Approvals;
import dev.reeve.record.approval.Cards;
import dev.reeve.record.approval.Decisions;
import java.util.List;
import org.jooq.Condition;

/** The ledger's cards that ask for a sign-in. A server has at most one that is pending. */
public record ConsentCards(Database database, Cards cards, Decisions decisions) {
  private static final String CAPABILITY = "mcp:";
  private static final Condition CONSENT =
      APPROVALS.KIND.eq(Words.of(ApprovalRequest.Kind.OAUTH_CONSENT));

  /** The same for all who need the server, whatever scopes each of them lacks. */
  public static ApprovalRequest request(Resource resource) {
    return new ApprovalRequest(
        ApprovalRequest.Kind.OAUTH_CONSENT,
        "Sign in to the MCP server %s at %s".formatted(resource.name(), resource.address()),
        null,
        List.of(CAPABILITY + resource.name()),
        List.of(),
        "The server needs your consent. Get its link with: reeve mcp login " + resource.name());
  }

  /** Whether a person has denied this owner a sign-in to the server. */
  public boolean wasDenied(String owner, String server) {
    return database
        .sql()
        .select(APPROVALS.ID)
        .from(WAITERS.join(APPROVALS).on(APPROVALS.ID.eq(WAITERS.APPROVAL_ID)))
        .where(
            WAITERS.OWNER.eq(owner), CONSENT, APPROVALS.STATUS.eq(Words.of(Approval.Status.DENIED)))
        .fetch(APPROVALS.ID)
        .stream()
        .anyMatch(id -> serverOf(cards.get(id)).equals(server));
  }

  /** Settles a card that was raised just after the sign-in that it asks for. */
  public void settleUnneeded() {
    for (Approval card : pending()) {
      if (new Challenges(database).of(serverOf(card)).isEmpty()) {
        decisions.settleForAll(card.id(), Approval.Status.APPROVED, "reeve");
      }
    }
  }

  boolean isLatest(String server, Approval.Status status) {
    return database
        .sql()
        .select(APPROVALS.STATUS)
        .from(APPROVALS)
        .where(CONSENT, APPROVALS.REQUEST.contains(Json.write(CAPABILITY + server)))
        .orderBy(APPROVALS.POSITION.desc())
        .limit(1)
        .fetchOptional(APPROVALS.STATUS)
        .filter(Words.of(status)::equals)
        .isPresent();
  }

  String serverOfPending(String id) {
    Approval card = cards.get(id);
    if (card.kind() != ApprovalRequest.Kind.OAUTH_CONSENT) {
      throw Failure.invalid("not_a_consent", "Approval " + id + " asks for no sign-in.");
    }
    if (card.status() != Approval.Status.PENDING) {
      throw Failure.conflict(
          "approval_settled", "Approval " + id + " is already " + Words.of(card.status()) + ".");
    }
    return serverOf(card);
  }

  private List<Approval> pending() {
    return database
        .sql()
        .select(APPROVALS.ID)
        .from(APPROVALS)
        .where(Approvals.PENDING, CONSENT)
        .fetch(APPROVALS.ID)
        .stream()
        .map(cards::get)
        .toList();
  }

  void settle(String server, Approval.Status status, String by) {
    for (Approval card : pending()) {
      if (serverOf(card).equals(server)) {
        decisions.settleForAll(card.id(), status, by);
      }
    }
  }

  private static String serverOf(Approval card) {
    return card.capabilities().getFirst().substring(CAPABILITY.length());
  }
}
