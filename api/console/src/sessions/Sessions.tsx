import { useState } from "preact/hooks";
import { path, post, randomId, withQuery } from "../api/client.ts";
import { LIVE } from "../api/query.ts";
import type { Session } from "../api/types.ts";
import { cost } from "../ui/format.ts";
import { anyOf, Ask, Check, Choice, Field, NameField, Search, type Values } from "../ui/forms.tsx";
import { TableList } from "../ui/lists.tsx";
import { Badge, Time } from "../ui/parts.tsx";
import { go } from "../ui/route.ts";

export function Sessions() {
  const [query, setQuery] = useState("");
  const [status, setStatus] = useState("");
  const statuses = anyOf("Any status", ["running", "waiting", "idle"]);
  return (
    <>
      <div class="row">
        <Search label="Search sessions" search={setQuery} />
        <Choice label="Status" value={status} options={statuses} choose={setStatus} />
        <NewSession />
      </div>
      <SessionList
        route={withQuery("/sessions", { query, status })}
        empty={query || status ? "No session matches." : "No sessions yet."}
      />
    </>
  );
}

export function SessionList({ route, empty }: { route: string; empty: string }) {
  return (
    <TableList<Session>
      route={route}
      empty={empty}
      every={2 * LIVE}
      id={(session) => session.id}
      columns={{
        Session: (session) => (
          <a class="titled" href={path`#/sessions/${session.id}`}>
            <span class="excerpt">{session.title ?? session.id}</span>
            <small>{session.id}</small>
          </a>
        ),
        Status: (session) => <Badge status={session.status} />,
        Role: (session) => session.role,
        Project: (session) => session.project,
        Cost: (session) => cost(session.usage),
        Active: (session) => <Time at={session.updatedAt} />,
      }}
    />
  );
}

function NewSession() {
  // Chosen once, so that trying again after a lost answer cannot start a second session.
  const [id] = useState(() => `web-${randomId(5)}`);
  const start = async ({ worktree, ...values }: Values) => {
    await post(path`/sessions/${id}/messages`, { ...values, worktree: worktree !== undefined });
    go(path`#/sessions/${id}`);
  };
  return (
    <Ask label="New session" verb="Start" tone="primary" submit={start}>
      <Field label="Task" name="text" lines={5} required />
      <NameField label="Role" name="role" route="/roles" hint="default" />
      <NameField label="Project" name="project" route="/projects" hint="A scratch workspace" />
      <Field label="Runtime" name="runtime" hint="The role's" />
      <Check label="Work on a branch of its own" name="worktree" />
    </Ask>
  );
}
