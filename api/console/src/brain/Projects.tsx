import { path, post, remove, withQuery } from "../api/client.ts";
import type { Project } from "../api/types.ts";
import { Action, Ask, Field, type Values } from "../ui/forms.tsx";
import { TableList } from "../ui/lists.tsx";
import { Badge } from "../ui/parts.tsx";
import { RevisionLink } from "./Revisions.tsx";

export function Projects() {
  return (
    <>
      <div class="row end">
        <Ask label="Add project" verb="Add" tone="primary" submit={(values) => post("/projects", values)}>
          <Field label="Directory" name="path" hint="An absolute path on Reeve's machine" required />
          <Field label="Name" name="name" hint="The directory's" />
        </Ask>
      </div>
      <TableList<Project>
        route="/projects"
        empty="No projects yet."
        id={(project) => project.name}
        columns={{
          Project: (project) => (
            <span class="titled">
              {project.name} <small>{project.path}</small>
            </span>
          ),
          Revision: (project) => <RevisionLink id={project.revision} />,
          State: (project) => <Badge status={project.pinned ? "pinned" : "follows the head"} />,
          Actions: (project) => <Moves project={project} />,
        }}
      />
    </>
  );
}

/** Each names the revision on show, and fails if the project has moved since. */
function Moves({ project: { name, revision: expected, pinned } }: { project: Project }) {
  const move = (verb: string) => (values: Values) => post(path`/projects/${name}/${verb}`, { ...values, expected });
  return (
    <>
      {pinned && <Action label="Follow" run={() => remove(withQuery(path`/projects/${name}/pin`, { expected }))} />}
      <Ask label="Pin" title={`Pin ${name}`} submit={move("pin")}>
        <Field label="Revision" name="revision" hint="Where it is now" />
      </Ask>
      <Ask label="Roll back" title={`Roll ${name} back`} submit={move("rollback")}>
        <Field label="Revision" name="revision" hint="Before the last change to roles, skills or the like" />
      </Ask>
    </>
  );
}
