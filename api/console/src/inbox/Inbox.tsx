import { useState } from "preact/hooks";
import { path, remove, withQuery } from "../api/client.ts";
import { LIVE } from "../api/query.ts";
import type { Approval } from "../api/types.ts";
import { exactCode } from "../ui/format.ts";
import { Action, anyOf, Choice } from "../ui/forms.tsx";
import { List, TableList } from "../ui/lists.tsx";
import { Badge, Heading, Owner, Time } from "../ui/parts.tsx";
import { Card, CardOf, titleOf } from "./Card.tsx";

interface Grant {
  id: string;
  scope: string;
  owner?: string;
  project?: string;
  subject: string;
  approvalId: string;
  createdAt: string;
}

function Excerpt({ subject, card }: { subject: string; card: string }) {
  return (
    <a class="excerpt mono" href={path`#/approvals/${card}`}>
      {exactCode(subject.slice(0, 400))}
    </a>
  );
}

/** The oldest of a page comes first, so that a new card pushes none aside. */
export function Pending() {
  return (
    <List<Approval> route="/approvals?status=pending" every={LIVE} empty="Nothing is waiting for you.">
      {(cards) => cards.toReversed().map((card, place) => <Card key={card.id} card={card} place={place} />)}
    </List>
  );
}

export function CardPage({ id }: { id: string }) {
  return (
    <>
      <Heading title="Card" />
      <CardOf id={id} />
    </>
  );
}

export function Grants() {
  return (
    <TableList<Grant>
      route="/grants"
      empty="No standing grants. Approving for more than once makes one."
      id={(grant) => grant.id}
      columns={{
        Allows: (grant) => <Excerpt subject={grant.subject} card={grant.approvalId} />,
        Scope: (grant) => <Badge status={grant.scope} />,
        For: (grant) => (grant.owner ? <Owner owner={grant.owner} /> : (grant.project ?? "every session")),
        Given: (grant) => <Time at={grant.createdAt} />,
        Actions: (grant) => (
          <Action label="Revoke" needs="approver" done="Revoked." run={() => remove(path`/grants/${grant.id}`)} />
        ),
      }}
    />
  );
}

export function AuditTrail() {
  const [status, setStatus] = useState("");
  const statuses = anyOf("Every outcome", ["approved", "denied", "expired", "withdrawn"]);
  return (
    <>
      <div class="row">
        <Choice label="Outcome" value={status} options={statuses} choose={setStatus} />
      </div>
      <TableList<Approval>
        route={withQuery("/approvals", { status })}
        empty="No such cards yet."
        id={(card) => card.id}
        columns={{
          Subject: (card) => <Excerpt subject={card.subject} card={card.id} />,
          Kind: (card) => titleOf(card.kind),
          Outcome: (card) => <Badge status={card.status} />,
          By: (card) => card.decision?.by,
          Scope: (card) => card.status === "approved" && card.decision?.scope,
          Reason: (card) => card.decision?.reason,
          When: (card) => <Time at={card.decision?.at ?? card.createdAt} />,
        }}
      />
    </>
  );
}
