import { useState } from "preact/hooks";
import { download, path } from "../api/client.ts";
import { Code } from "../ui/Code.tsx";
import { cost, exact, exactCode, localTime, plural, roughly, words } from "../ui/format.ts";
import { Action } from "../ui/forms.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { Badge } from "../ui/parts.tsx";
import type { Call, Entry } from "./entries.ts";

export function EntryView({ entry }: { entry: Entry }) {
  return (
    <div class={`entry ${entry.kind}`} data-sequence={entry.sequence}>
      <Content entry={entry} />
    </div>
  );
}

function Content({ entry }: { entry: Entry }) {
  switch (entry.kind) {
    case "turn":
      return `${entry.text}, ${localTime(entry.at)}`;
    case "user":
      return entry.text;
    case "agent":
      return <Markdown text={entry.text} />;
    case "call":
      return <CallView call={entry} />;
    case "note":
      return (
        <>
          <Badge status={entry.status}>{entry.label}</Badge>
          <span>
            {exact(entry.text)} {entry.until && `Until ${localTime(entry.until)}.`}{" "}
            {entry.approvalId && <a href={path`#/approvals/${entry.approvalId}`}>{entry.approvalId}</a>}
          </span>
        </>
      );
    case "ending": {
      const { usage } = entry;
      const tokens = usage.inputTokens + usage.outputTokens + usage.cacheReadTokens + usage.cacheWriteTokens;
      const changed = entry.changedFiles > 0 && `${plural(entry.changedFiles, "file")} changed`;
      const facts = [entry.text, cost(usage), plural(usage.calls, "call"), `${roughly(tokens)} tokens`, changed];
      return (
        <>
          <Badge status={entry.status} />
          <span>{facts.filter(Boolean).join(" · ")}</span>
        </>
      );
    }
  }
}

/** Its details are made only once it is opened, since most never are. */
function CallView({ call }: { call: Call }) {
  const [open, setOpen] = useState(false);
  const { verdict, artifactId } = call;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <code>{exactCode(call.text)}</code>
        {verdict && <small>{`${verdict.effect} · ${words(verdict.source)}`}</small>}
        <Badge status={call.status} />
      </summary>
      {open && (
        <div class="stack">
          {verdict && <p class="muted">{`Verdict: ${verdict.effect} (${words(verdict.source)}). ${verdict.reason}`}</p>}
          {call.arguments && <Code text={call.arguments} />}
          {call.output && <Code text={call.output} />}
          {artifactId && (
            <div class="row">
              <Action
                label="Download all of it"
                needs="viewer"
                run={() => download(path`/artifacts/${artifactId}`, artifactId)}
              />
            </div>
          )}
        </div>
      )}
    </details>
  );
}
