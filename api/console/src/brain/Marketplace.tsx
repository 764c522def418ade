import { useState } from "preact/hooks";
import { path, post, withQuery } from "../api/client.ts";
import { useQuery } from "../api/query.ts";
import { Code } from "../ui/Code.tsx";
import { Action, Ask, Field, NameField, Search } from "../ui/forms.tsx";
import { Loaded, TableList } from "../ui/lists.tsx";
import { Badge, Heading, Section } from "../ui/parts.tsx";
import { go } from "../ui/route.ts";

interface Item {
  id: string;
  kind: string;
  name: string;
  description: string;
  state: string;
}

interface Installation {
  id: string;
  item: string;
  project: string;
  status: string;
  canary?: string;
}

export function Marketplace() {
  const [query, setQuery] = useState("");
  return (
    <>
      <div class="row">
        <Search label="Search the marketplace" search={setQuery} />
        <Ask label="Publish" submit={(values) => post("/marketplace/items", values)}>
          <Field label="Path in the brain" name="path" hint="skills/NAME" required />
          <Field label="Description" name="description" required />
        </Ask>
      </div>
      <TableList<Item>
        route={withQuery("/marketplace/items", { query })}
        empty={query ? "No item matches." : "Nothing has been published."}
        id={(item) => item.id}
        columns={{
          Item: ({ id, name }) => (
            <a class="titled" href={path`#/marketplace/${id}`}>
              {name} <small>{id}</small>
            </a>
          ),
          State: (item) => <Badge status={item.state} />,
          Kind: (item) => item.kind,
          About: (item) => item.description,
        }}
      />
      <Section title="Installations">
        <TableList<Installation>
          route="/marketplace/installations"
          empty="Nothing has been installed."
          id={(installation) => installation.id}
          columns={{
            Item: ({ item }) => <a href={path`#/marketplace/${item}`}>{item}</a>,
            Status: ({ status }) => <Badge status={status} />,
            Project: ({ project }) => project,
            Canary: ({ canary }) => canary && <a href={path`#/scorecards/${canary}`}>{canary}</a>,
            Actions: ({ id, status }) => status === "inactive" && <Activation id={id} />,
          }}
        />
      </Section>
    </>
  );
}

function Activation({ id }: { id: string }) {
  const route = path`/marketplace/installations/${id}`;
  return (
    <>
      <Ask label="Run a canary" verb="Start" submit={(values) => post(`${route}/canary`, values)}>
        <NameField label="Benchmark" name="benchmark" route="/benchmarks" hint="The built-in one" />
        <NameField label="Or a scenario" name="scenario" route="/scenarios" />
      </Ask>
      <Action label="Activate" run={() => post(`${route}/activate`)} />
    </>
  );
}

/** It is installed from here, where its files are in view. */
export function ItemPage({ id }: { id: string }) {
  const route = path`/marketplace/items/${id}`;
  const files = useQuery<Record<string, { text: string }>>(`${route}/files`);
  return (
    <Loaded query={useQuery<Item>(route)}>
      {({ name, state, description }) => (
        <>
          <Heading title={name}>
            <Badge status={state} />
            <Ask label="Change state" submit={(values) => post(`${route}/state`, { ...values, expected: state })}>
              <Field label="State" name="state" hint="experimental, proven, deprecated or quarantined" required />
              <p class="muted">A quarantine is for good.</p>
            </Ask>
            <Ask
              label="Install"
              tone="primary"
              submit={(values) =>
                post("/marketplace/installations", { ...values, item: id }).then(() => go("#/marketplace"))
              }
            >
              <NameField label="Project" name="project" route="/projects" required />
              <p class="muted">
                {state === "proven" ? "It is active at once." : "It stays inactive until a canary passes."}
              </p>
            </Ask>
          </Heading>
          <p>{description}</p>
          <Loaded query={files}>
            {(all) =>
              Object.entries(all).map(([file, { text }]) => (
                <Section key={file} title={file}>
                  <Code text={text} />
                </Section>
              ))
            }
          </Loaded>
        </>
      )}
    </Loaded>
  );
}
