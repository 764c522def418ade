import { useMemo, useState } from "preact/hooks";
import { path, post } from "../api/client.ts";
import { CALM, useQuery } from "../api/query.ts";
import { useStream } from "../api/stream.ts";
import type { Usage } from "../api/types.ts";
import { CardOf } from "../inbox/Card.tsx";
import { Value } from "../ui/Code.tsx";
import { cost, revision, words } from "../ui/format.ts";
import { Action, Ask, Failure, Field, type Values } from "../ui/forms.tsx";
import { Loaded } from "../ui/lists.tsx";
import { Badge, Facts, Heading, LinkState, Owner, Section, TemporalLink, Time } from "../ui/parts.tsx";
import { Graph } from "./Graph.tsx";
import { elapsed, readJson, type Run } from "./Runs.tsx";

interface Step {
  name: string;
  item?: number;
  kind: string;
  target?: string;
  status: string;
  attempt: number;
  sessionId?: string;
  runId?: string;
  approvalId?: string;
  dueAt?: string;
  startedAt?: string;
  endedAt?: string;
  result?: unknown;
}

export interface RunGraph extends Run {
  usage: Usage;
  steps: Step[];
  edges: { from: string; to: string; on?: string; condition?: string }[];
}

const GATHERING = 250;

/** Gathers a burst of events into one reading. */
function gathered(read: () => void): () => void {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      read();
    }, GATHERING);
  };
}

export function RunPage({ id }: { id: string }) {
  const route = path`/runs/${id}`;
  const query = useQuery<RunGraph>(route, { every: CALM / 2 });
  const link = useStream(
    `${route}/events`,
    useMemo(() => gathered(query.retry), [query.retry]),
  );
  const signal = ({ event, data }: Values) => post(`${route}/signals`, { event, data: data && readJson("Data", data) });
  return (
    <Loaded query={query}>
      {(run) => (
        <>
          <Heading title={run.scenario}>
            <LinkState link={link} />
            {!run.endedAt && (
              <>
                <Ask label="Send event" verb="Send" submit={signal}>
                  <Field label="Event" name="event" required />
                  <Field label="Data" name="data" hint="JSON" lines={3} />
                </Ask>
                <Action label="Stop" run={() => post(`${route}/stop`)} />
              </>
            )}
            {["failed", "stopped"].includes(run.status) && <Action label="Retry" run={() => post(`${route}/retry`)} />}
          </Heading>
          <div class="row summary">
            <Badge status={run.status} />
            <Facts
              inline
              facts={{
                Id: run.id,
                Project: run.project,
                State: run.state,
                Cost: cost(run.usage),
                Took: elapsed(run.createdAt, run.endedAt),
                Revision: <a href={path`#/revisions/${run.revision}`}>{revision(run.revision)}</a>,
                Parent: run.parent && <Owner owner={`run/${run.parent}`} />,
              }}
            />
            <TemporalLink workflow={`run/${run.id}`} />
          </div>
          <Failure error={run.error} />
          <Steps run={run} />
          <RunCards run={run} />
          {Object.keys(run.inputs).length > 0 && (
            <Section title="Inputs">
              <Value value={run.inputs} />
            </Section>
          )}
          {run.result !== undefined && (
            <Section title="Result">
              <Value value={run.result} />
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}

export function RunCards({ run }: { run: RunGraph }) {
  const cards = new Set(run.steps.flatMap((step) => step.approvalId ?? []));
  return [...cards].map((card, place) => <CardOf key={card} id={card} place={place} />);
}

function Steps({ run }: { run: RunGraph }) {
  const [picked, pick] = useState<string>();
  const steps = run.steps.filter((step) => step.item === undefined);
  const notable = steps.find((step) => ["failed", "waiting", "running"].includes(step.status));
  const chosen = picked ?? (notable ?? steps.at(-1))?.name;
  return (
    <div class="split">
      <Graph
        nodes={steps.map(({ name, kind, status }) => ({ id: name, status, detail: `${words(kind)} · ${status}` }))}
        edges={run.edges.map(({ from, to, on, condition }) => ({ from, to, label: condition ?? on }))}
        chosen={chosen}
        choose={pick}
      />
      <div class="stack">
        {run.steps
          .filter((step) => step.name === chosen)
          .map((step) => (
            <StepDetails key={step.item ?? "all"} step={step} />
          ))}
      </div>
    </div>
  );
}

function StepDetails({ step }: { step: Step }) {
  return (
    <Section title={step.item === undefined ? step.name : `Item ${step.item}`} tools={<Badge status={step.status} />}>
      <Facts
        facts={{
          Kind: words(step.kind),
          Target: step.target && <code>{step.target}</code>,
          Attempt: step.attempt > 1 && step.attempt,
          Took: elapsed(step.startedAt, step.endedAt),
          Due: step.dueAt && <Time at={step.dueAt} />,
          Session: step.sessionId && <Owner owner={`session/${step.sessionId}`} />,
          Run: step.runId && <Owner owner={`run/${step.runId}`} />,
        }}
      />
      {step.result !== undefined && <Value value={step.result} />}
    </Section>
  );
}
