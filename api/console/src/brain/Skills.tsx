import { path, post, remove } from "../api/client.ts";
import { Action, Ask, NameField } from "../ui/forms.tsx";
import { TableList } from "../ui/lists.tsx";

interface Skill {
  name: string;
  description: string;
  projects?: string[];
}

export function Skills() {
  return (
    <TableList<Skill>
      route="/skills"
      empty="No skills. Each is a folder with a SKILL.md, in the brain's skills folder."
      id={(skill) => skill.name}
      columns={{
        Skill: (skill) => <b>{skill.name}</b>,
        About: (skill) => skill.description,
        For: ({ projects }) => (projects ? projects.join(", ") || "nobody" : "every project"),
        Actions: ({ name, projects }) => (
          <>
            {projects?.map((project) => (
              <Action
                key={project}
                label={`Remove from ${project}`}
                run={() => remove(path`/projects/${project}/skills/${name}`)}
              />
            ))}
            <Ask
              label="Install"
              title={`Install ${name}`}
              submit={({ project = "" }) => post(path`/projects/${project}/skills`, { name })}
            >
              {!projects && <p>Every project has it now. It will then be this project's alone.</p>}
              <NameField label="Project" name="project" route="/projects" required />
            </Ask>
          </>
        ),
      }}
    />
  );
}
