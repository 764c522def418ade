import { path, post, withQuery } from "../api/client.ts";
import { CALM, useQuery } from "../api/query.ts";
import { Diff } from "../ui/Code.tsx";
import { revision } from "../ui/format.ts";
import { Action, Ask, Failure, NameField, toast, type Values } from "../ui/forms.tsx";
import { Loaded, TableList } from "../ui/lists.tsx";
import { Facts, Heading, Time } from "../ui/parts.tsx";

interface Commit {
  id: string;
  committedAt: string;
  author: string;
  subject: string;
}

export function RevisionLink({ id }: { id: string }) {
  return (
    <a class="mono" href={path`#/revisions/${id}`}>
      {revision(id)}
    </a>
  );
}

export function Revisions() {
  const brain = useQuery<{ branch?: string; remote?: string; problem?: string }>("/brain", { every: CALM }).data;
  return (
    <>
      <div class="heading">
        <Facts inline facts={{ Branch: brain?.branch, Remote: brain?.remote }} />
        <Action label="Sync now" run={() => post("/brain/sync")} />
      </div>
      <Failure error={brain?.problem} />
      <TableList<Commit>
        route="/brain/revisions"
        empty="The brain has no commits."
        id={(commit) => commit.id}
        columns={{
          Change: (commit) => <a href={path`#/revisions/${commit.id}`}>{commit.subject}</a>,
          Revision: (commit) => <code>{revision(commit.id)}</code>,
          Author: (commit) => commit.author,
          When: (commit) => <Time at={commit.committedAt} />,
        }}
      />
    </>
  );
}

export function Changes({ from, to }: { from?: string | undefined; to: string }) {
  return (
    <Loaded query={useQuery<{ patch: string }>(withQuery("/brain/diff", { from, to }), { version: 0 })}>
      {({ patch }) => (patch ? <Diff text={patch} /> : <p class="blank">It changes no file.</p>)}
    </Loaded>
  );
}

export function Revision({ id }: { id: string }) {
  const pin = async ({ project = "" }: Values) => {
    await post(path`/projects/${project}/pin`, { revision: id });
    toast.set({ text: `${project} is pinned.` });
  };
  return (
    <>
      <Heading title={`Revision ${revision(id)}`}>
        <Ask label="Pin a project here" verb="Pin" submit={pin}>
          <NameField label="Project" name="project" route="/projects" required />
        </Ask>
      </Heading>
      <Changes to={id} />
    </>
  );
}
