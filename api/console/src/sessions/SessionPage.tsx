import { download, path, post, remove } from "../api/client.ts";
import { asText, LIVE, useQuery } from "../api/query.ts";
import type { Session } from "../api/types.ts";
import { Diff } from "../ui/Code.tsx";
import { cost, plural } from "../ui/format.ts";
import { Action, Ask, Field, type Values } from "../ui/forms.tsx";
import { Loaded } from "../ui/lists.tsx";
import { Badge, Facts, Heading, Owner, Tabs, TemporalLink } from "../ui/parts.tsx";
import { go } from "../ui/route.ts";
import { Artifacts } from "./Artifacts.tsx";
import { SessionList } from "./Sessions.tsx";
import { Transcript } from "./Transcript.tsx";

const PARTS = { Transcript: "", Changes: "changes", Children: "children", Artifacts: "artifacts" };

export function SessionPage({ id, part }: { id: string; part: string }) {
  const route = path`/sessions/${id}`;
  const query = useQuery<Session>(route, { every: LIVE });
  const parts = Object.entries(PARTS);
  const current = parts.find(([, segment]) => segment === part)?.[0] ?? "Transcript";
  return (
    <Loaded query={query}>
      {(session) => (
        <>
          <Summary session={session} route={route} />
          <Tabs tabs={parts.map(([label, segment]) => [label, `#${route}/${segment}`])} current={current} />
          {current === "Transcript" && <Transcript session={session} moved={query.retry} />}
          {current === "Changes" && <Changes route={route} />}
          {current === "Children" && <SessionList route={`${route}/children`} empty="It has spawned no children." />}
          {current === "Artifacts" && <Artifacts route={`${route}/artifacts`} />}
        </>
      )}
    </Loaded>
  );
}

function Summary({ session, route }: { session: Session; route: string }) {
  const fork = async ({ turn, runtime }: Values) => {
    const made = await post<{ session: Session }>(`${route}/fork`, { turn: turn && Number(turn), runtime });
    go(path`#/sessions/${made.session.id}`);
  };
  return (
    <>
      <Heading title={<span class="excerpt">{session.title ?? session.id}</span>}>
        {session.status !== "idle" && <Action label="Stop" run={() => post(`${route}/stop?turn=${session.turn}`)} />}
        <Ask label="Fork" title="Fork this session" submit={fork}>
          <Field label="After turn" name="turn" hint="The last that ended" />
          <Field label="Runtime" name="runtime" hint="The same" />
        </Ask>
        <Action label="Export" needs="viewer" run={() => download(`${route}/export`, `${session.id}.md`)} />
        <Ask
          label="Delete"
          title="Delete this session?"
          tone="danger"
          submit={() => remove(route).then(() => go("#/sessions"))}
        >
          <p>Its children, messages, artifacts and scratch workspace or worktree go with it. This cannot be undone.</p>
        </Ask>
      </Heading>
      <div class="row summary">
        <Badge status={session.status} />
        <Facts
          inline
          facts={{
            Id: session.id,
            Role: session.role,
            Project: session.project,
            Runtime: session.runtime,
            Cost: `${cost(session.usage)}, ${plural(session.usage.calls, "call")}`,
            Parent: session.parent && <Owner owner={`session/${session.parent}`} />,
            "Forked from": session.forkedFrom && <Owner owner={`session/${session.forkedFrom}`} />,
          }}
        />
        <TemporalLink workflow={`session/${session.id}`} />
      </div>
    </>
  );
}

function Changes({ route }: { route: string }) {
  return (
    <Loaded query={useQuery(`${route}/diff?binaries=false`, { parse: asText })}>
      {(patch) => (patch ? <Diff text={patch} /> : <p class="blank">It has changed no files.</p>)}
    </Loaded>
  );
}
