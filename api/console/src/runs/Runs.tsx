import { useState } from "preact/hooks";
import { path, post, withQuery } from "../api/client.ts";
import { LIVE } from "../api/query.ts";
import { duration } from "../ui/format.ts";
import { anyOf, Ask, Choice, Field, NameField, type Values } from "../ui/forms.tsx";
import { TableList } from "../ui/lists.tsx";
import { Badge, Time } from "../ui/parts.tsx";
import { go } from "../ui/route.ts";

export interface Run {
  id: string;
  scenario: string;
  kind: string;
  status: string;
  revision: string;
  project?: string;
  origin: string;
  parent?: string;
  state?: string;
  inputs: object;
  result?: unknown;
  error?: string;
  createdAt: string;
  endedAt?: string;
}

interface Scenario {
  name: string;
  kind?: string;
  description?: string;
  inputs?: Record<string, { type?: string; description?: string; default?: unknown }>;
  error?: string;
}

export function elapsed(from: string | undefined, to: string | undefined): string | undefined {
  return from && duration(Math.max(0, (to ? Date.parse(to) : Date.now()) - Date.parse(from)));
}

export function Runs() {
  const [status, setStatus] = useState("");
  const statuses = anyOf("Any status", ["running", "waiting", "succeeded", "failed", "stopped"]);
  return (
    <>
      <div class="row">
        <Choice label="Status" value={status} options={statuses} choose={setStatus} />
      </div>
      <TableList<Run>
        route={withQuery("/runs", { status })}
        every={2 * LIVE}
        empty="No such runs. Start one under Scenarios."
        id={(run) => run.id}
        columns={{
          Run: (run) => (
            <a class="titled" href={path`#/runs/${run.id}`}>
              {run.scenario} <small>{run.id}</small>
            </a>
          ),
          Status: (run) => <Badge status={run.status} />,
          Project: (run) => run.project,
          Origin: (run) => <span title={run.origin}>{run.origin.split("/")[0]}</span>,
          Started: (run) => <Time at={run.createdAt} />,
          Took: (run) => elapsed(run.createdAt, run.endedAt),
        }}
      />
    </>
  );
}

export function Scenarios() {
  return (
    <TableList<Scenario>
      route="/scenarios"
      empty="No scenarios. They are the files in the brain's scenarios folder."
      id={(scenario) => scenario.name}
      columns={{
        Scenario: (scenario) => <b>{scenario.name}</b>,
        Kind: (scenario) => scenario.kind,
        About: ({ error, description }) => (error ? <span class="wrong">{error}</span> : description),
        Actions: (scenario) => !scenario.error && <StartRun scenario={scenario} />,
      }}
    />
  );
}

export function readJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(`${name} must be JSON, such as 3, true or ["a", "b"].`);
  }
}

function StartRun({ scenario }: { scenario: Scenario }) {
  const declared = Object.entries(scenario.inputs ?? {});
  const start = async (values: Values) => {
    const inputs = declared.flatMap(([name, { type = "string" }]) => {
      const text = values[`input ${name}`];
      return text === undefined ? [] : [[name, type === "string" ? text : readJson(name, text)] as const];
    });
    const body = { inputs: Object.fromEntries(inputs), project: values.project };
    go(path`#/runs/${(await post<Run>(path`/scenarios/${scenario.name}/runs`, body)).id}`);
  };
  return (
    <Ask label="Run" title={`Run ${scenario.name}`} verb="Start" submit={start}>
      {declared.map(([name, input]) => (
        <Field
          key={name}
          label={input.description ? `${name}: ${input.description}` : name}
          name={`input ${name}`}
          hint={input.default === undefined ? input.type : JSON.stringify(input.default)}
        />
      ))}
      <NameField label="Project" name="project" route="/projects" hint="The scenario's" />
    </Ask>
  );
}
