import { useEffect, useState } from "preact/hooks";
import { useRefusal } from "../api/access.ts";
import { path, post } from "../api/client.ts";
import type { Approval } from "../api/types.ts";
import { SignIn } from "../brain/SignIn.tsx";
import { exact } from "../ui/format.ts";
import { Choice, Failure, useWork } from "../ui/forms.tsx";

const BRIEF_SCOPES = { once: "Once", session: "For the session" };
const SCOPES = { ...BRIEF_SCOPES, project: "For the project", always: "Always" };
const GRANTING = ["action", "host", "registries"];
const SETTLING_TIME = 500;

export const isCommand = (card: Approval) => card.kind !== "sign_off" && card.subject.startsWith("Run in ");

/** False for a moment after a card appears, moves or gains a waiter, so that a click meant for another misses it. */
function useSettled(look: string): boolean {
  const [settled, setSettled] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSettled(look), SETTLING_TIME);
    return () => clearTimeout(timer);
  }, [look]);
  return settled === look;
}

export function Answer({ card, place }: { card: Approval; place: number }) {
  const [scope, setScope] = useState("once");
  const [prefix, setPrefix] = useState("");
  const [reason, setReason] = useState("");
  const work = useWork();
  const refusal = useRefusal("approver");
  const scopes = useRefusal("operator") ? BRIEF_SCOPES : SCOPES;
  const waits = !useSettled(`${place} ${card.version}`) || work.busy;
  const isQuestion = card.kind === "question";
  const mayApprove = !waits && !(isQuestion && !reason.trim());
  const takesPrefix = scope !== "once" && isCommand(card);
  const decide = (decision: object) =>
    work.run(() => post(path`/approvals/${card.id}/decision`, { reason, version: card.version, ...decision }));
  const approve = () => decide({ decision: "approve", scope, prefix: (takesPrefix && prefix.trim()) || undefined });

  if (refusal) return <footer class="muted">{refusal}</footer>;
  return (
    <footer class="stack">
      {card.choices.length > 0 && (
        <div class="row">
          {card.choices.map((choice) => (
            <button key={choice} aria-pressed={choice === reason} onClick={() => setReason(choice)}>
              {exact(choice)}
            </button>
          ))}
        </div>
      )}
      <div class="row">
        <input
          class="grow"
          aria-label={isQuestion ? "Answer" : "Reason"}
          placeholder={isQuestion ? "Your answer" : "Reason (optional)"}
          maxLength={4_000}
          value={reason}
          onInput={(event) => setReason(event.currentTarget.value)}
          onKeyDown={(event) => isQuestion && event.key === "Enter" && !event.isComposing && mayApprove && approve()}
        />
        <button disabled={waits} onClick={() => decide({ decision: "deny" })}>
          {isQuestion ? "Decline" : "Deny"}
        </button>
        {GRANTING.includes(card.kind) && <Choice label="Scope" value={scope} options={scopes} choose={setScope} />}
        {takesPrefix && (
          <input
            aria-label="Prefix"
            placeholder="Any command that starts with…"
            value={prefix}
            onInput={(event) => setPrefix(event.currentTarget.value)}
          />
        )}
        {card.kind === "oauth_consent" ? (
          <SignIn route={path`/approvals/${card.id}/link`} />
        ) : (
          <button class="primary" disabled={!mayApprove} onClick={approve}>
            {isQuestion ? "Answer" : "Approve"}
          </button>
        )}
      </div>
      <Failure error={work.error} />
    </footer>
  );
}
