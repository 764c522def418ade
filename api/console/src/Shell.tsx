import type { ComponentChildren } from "preact";
import { useContext, useEffect, useErrorBoundary, useRef, useState } from "preact/hooks";
import { Me } from "./api/access.ts";
import { explain, post, token } from "./api/client.ts";
import { LIVE, useQuery } from "./api/query.ts";
import type { Status } from "./api/types.ts";
import { type Area, AREAS, pageAt } from "./pages.tsx";
import { useCell } from "./ui/cell.ts";
import { Action, Ask, Dialog, Failure, toast } from "./ui/forms.tsx";
import { Facts } from "./ui/parts.tsx";
import { address, segments } from "./ui/route.ts";
import { SHORTCUTS, useShortcuts } from "./shortcuts.ts";

export function Shell() {
  const me = useContext(Me);
  const hash = useCell(address);
  const { area, content } = pageAt(segments(hash));
  const { data: status, error } = useQuery<Status>("/status", { every: LIVE, evenIfHidden: true });
  const pending = status?.pendingApprovals ?? 0;
  const [help, setHelp] = useState(false);
  const main = useRef<HTMLElement>(null);
  useShortcuts(setHelp);
  useEffect(() => {
    document.title = `${pending ? `(${pending}) ` : ""}${area.name} · Reeve`;
  }, [pending, area]);
  useEffect(() => main.current?.focus(), [hash]);

  return (
    <div class="shell">
      <aside>
        <a class="brand" href="#/">
          <img src="console/icon.svg" alt="" width={24} height={24} /> Reeve
        </a>
        <nav aria-label="Areas">
          {AREAS.map((each) => (
            <AreaLink key={each.name} area={each} current={each === area} count={each === AREAS[0] ? pending : 0} />
          ))}
        </nav>
        <footer>
          {me && me.name !== "operator" && <span class="muted">{`${me.name} (${me.level})`}</span>}
          {status && (
            <span class="muted">{`${status.sessions.running} running, ${status.sessions.waiting} waiting`}</span>
          )}
          <Ask label="Pause all" title="Pause all agents?" submit={() => post("/pause")}>
            <p>Each is held before its next model call or tool call, until you resume them.</p>
          </Ask>
          <button class="keys" onClick={() => setHelp(true)}>
            Shortcuts
          </button>
          <button onClick={() => token.set(undefined)}>Lock</button>
        </footer>
      </aside>
      <div class="content">
        {error !== undefined && <p class="banner bad">{error} Trying again…</p>}
        {status?.pausedSince && (
          <p class="banner warn">
            All agents are paused. <Action label="Resume" run={() => post("/resume")} />
          </p>
        )}
        <main key={hash} ref={main} tabIndex={-1}>
          <Contained>{content}</Contained>
        </main>
      </div>
      <Toast />
      {help && (
        <Dialog title="Shortcuts" close={() => setHelp(false)}>
          <Facts facts={SHORTCUTS} />
          <form method="dialog" class="row end">
            <button>Close</button>
          </form>
        </Dialog>
      )}
    </div>
  );
}

/** A page that cannot be drawn leaves the others usable. */
function Contained({ children }: { children: ComponentChildren }) {
  const [defect] = useErrorBoundary() as [unknown, () => void];
  return defect ? <Failure error={`This page cannot be shown: ${explain(defect)}`} /> : children;
}

function AreaLink({ area, current, count }: { area: Area; current: boolean; count: number }) {
  return (
    <a href={`#/${area.views[0].segment}`} aria-current={current ? "page" : undefined}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <path d={area.icon} />
      </svg>
      {area.name}
      {count > 0 && <b>{count}</b>}
    </a>
  );
}

function Toast() {
  const shown = useCell(toast);
  useEffect(() => {
    const timer = setTimeout(() => toast.set(undefined), shown?.bad ? 12_000 : 4_000);
    return () => clearTimeout(timer);
  }, [shown]);
  return <div aria-live="polite">{shown && <p class={shown.bad ? "toast bad" : "toast"}>{shown.text}</p>}</div>;
}
