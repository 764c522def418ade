import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { useQuery, LIVE } from "../api/query.ts";
import { path } from "../api/client.ts";
import type { Approval } from "../api/types.ts";
import { Code, Command, Diff } from "../ui/Code.tsx";
import { exact, localTime, plural, words } from "../ui/format.ts";
import { Loaded } from "../ui/lists.tsx";
import { Badge, Facts, Owner, Time } from "../ui/parts.tsx";
import { Answer, isCommand } from "./Answer.tsx";

const TITLES: Record<string, string> = {
  action: "Action",
  repeat: "Repeat of a call",
  host: "Network access",
  registries: "Package registries",
  question: "Question",
  sign_off: "Sign-off",
  budget: "Budget used up",
  loop: "Agent is stuck",
  oauth_consent: "Sign-in",
};

/** Reeve writes the first words of these cards itself. A command's lines are never coloured as if they were removed. */
const CHANGE = /^(Write|Edit|Remember for|Open a pull request|Merge into) /;

export const titleOf = (kind: string) => TITLES[kind] ?? words(kind);

/** A transcript stays at its end, where a long card would show its buttons under only its last lines. */
function showStart(card: HTMLElement | null): void {
  const scroller = card?.closest(".scroller");
  if (card && scroller)
    scroller.scrollBy(0, Math.min(0, card.getBoundingClientRect().top - scroller.getBoundingClientRect().top));
}

/** `place` is its place in a list that can shift. */
export function Card({ card, place = 0 }: { card: Approval; place?: number }) {
  const { decision } = card;
  const owners = [...new Set(card.waiters.map((waiter) => waiter.owner))];
  const article = useRef<HTMLElement>(null);
  useLayoutEffect(() => showStart(article.current), []);
  return (
    <article ref={article} class={`card ${card.status}`} tabIndex={-1} aria-label={`${titleOf(card.kind)} ${card.id}`}>
      <header>
        <h2>{titleOf(card.kind)}</h2>
        {card.status !== "pending" && <Badge status={card.status} />}
        <a class="muted id" href={path`#/approvals/${card.id}`}>
          {card.id}
        </a>
        <Time at={card.createdAt} />
      </header>
      <Subject card={card} />
      <Facts
        facts={{
          Why: exact(card.reason),
          Scenario: exact(card.scenario ?? ""),
          Needs: card.capabilities.map(words).join(", "),
          [plural(card.waiters.length, "waiter")]: owners.length > 0 && (
            <span class="row">
              {owners.map((owner) => (
                <Owner key={owner} owner={owner} />
              ))}
            </span>
          ),
          Expires: card.status === "pending" && card.expiresAt && <Time at={card.expiresAt} />,
          "Not delivered": card.undelivered,
          Decided: decision && `by ${decision.by} on ${localTime(decision.at)}`,
          Scope: card.status === "approved" && decision?.scope,
          Prefix: decision?.prefix,
          [card.kind === "question" ? "Answer" : "Their reason"]: decision?.reason,
        }}
      />
      {card.status === "pending" && <Answer card={card} place={place} />}
    </article>
  );
}

function Subject({ card }: { card: Approval }): ComponentChildren {
  if (card.kind === "question") return <p class="question">{exact(card.subject)}</p>;
  if (isCommand(card)) return <Command text={card.subject} />;
  const isChange = (card.kind === "sign_off" ? /^diff --git /m : CHANGE).test(card.subject);
  return isChange ? <Diff text={card.subject} /> : <Code text={card.subject} />;
}

export function CardOf({ id, place = 0 }: { id: string; place?: number }) {
  return (
    <Loaded query={useQuery<Approval>(path`/approvals/${id}`, { every: LIVE })}>
      {(card) => <Card key={card.id} card={card} place={place} />}
    </Loaded>
  );
}
