import type { ComponentChildren } from "preact";
import { path } from "../api/client.ts";
import { useQuery } from "../api/query.ts";
import type { Link } from "../api/stream.ts";
import type { Status } from "../api/types.ts";
import { fromNow, localTime, webAddress, words } from "./format.ts";

const TONES = {
  good: [
    "succeeded",
    "completed",
    "approved",
    "allow",
    "ok",
    "live",
    "closed",
    "promote",
    "promoted",
    "active",
    "passed",
    "proven",
  ],
  busy: ["running", "planning", "reflecting", "guarding", "evaluating", "reverting"],
  warn: ["waiting", "ask", "paused", "pinned", "unknown", "reconnecting", "binary", "insufficient", "activating"],
  bad: ["failed", "denied", "deny", "rejected", "reject", "error", "open", "interrupted", "quarantined"],
};

export function toneOf(status: string): string {
  return Object.entries(TONES).find(([, statuses]) => statuses.includes(status))?.[0] ?? "quiet";
}

export function Badge({ status, children }: { status: string; children?: ComponentChildren }) {
  return <span class={`badge ${toneOf(status)}`}>{children ?? words(status)}</span>;
}

export function LinkState({ link }: { link: Link }) {
  return (
    <span role="status" aria-label="Stream">
      <Badge status={link} />
    </span>
  );
}

export function Time({ at }: { at: string | undefined }) {
  return at ? (
    <time dateTime={at} title={localTime(at)}>
      {fromNow(at)}
    </time>
  ) : null;
}

export function Heading({ title, children }: { title: ComponentChildren; children?: ComponentChildren }) {
  return (
    <header class="heading">
      <h1>{title}</h1>
      <div class="row">{children}</div>
    </header>
  );
}

export function Section(props: { title: string; tools?: ComponentChildren; children: ComponentChildren }) {
  return (
    <section aria-label={props.title}>
      <header class="heading">
        <h2>{props.title}</h2>
        <div class="row">{props.tools}</div>
      </header>
      {props.children}
    </section>
  );
}

/** Each tab is a label and its address. */
export function Tabs({ tabs, current }: { tabs: [string, string][]; current: string }) {
  return (
    <nav class="tabs" aria-label="Views">
      {tabs.map(([label, href]) => (
        <a key={href} href={href} aria-current={label === current ? "page" : undefined}>
          {label}
        </a>
      ))}
    </nav>
  );
}

/** Facts without a value are left out. */
export function Facts({ facts, inline }: { facts: Record<string, ComponentChildren>; inline?: boolean }) {
  return (
    <dl class={inline ? "facts inline" : "facts"}>
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function OutsideLink({ href, children }: { href: string; children: ComponentChildren }) {
  const address = webAddress(href);
  return address ? (
    <a href={address} title={address} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  ) : (
    <span>{children}</span>
  );
}

/** Leads to the page of a workflow such as `session/hello`. */
export function Owner({ owner }: { owner: string }) {
  const [kind = "", id = ""] = owner.split("/");
  return ["session", "run", "plan", "improvement"].includes(kind) ? (
    <a href={path`#/${kind}s/${id}`}>{kind === "session" ? id : owner}</a>
  ) : (
    <span>{owner}</span>
  );
}

export function TemporalLink({ workflow }: { workflow: string }) {
  const status = useQuery<Status>("/status", { version: 0 }).data;
  return status?.temporalUi ? (
    <OutsideLink href={status.temporalUi + path`/namespaces/${status.temporalNamespace}/workflows/${workflow}`}>
      Temporal ↗
    </OutsideLink>
  ) : null;
}
