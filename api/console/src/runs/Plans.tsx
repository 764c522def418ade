import { useState } from "preact/hooks";
import { path, post } from "../api/client.ts";
import { LIVE, useQuery } from "../api/query.ts";
import type { Cost, Usage } from "../api/types.ts";
import { CardOf } from "../inbox/Card.tsx";
import { cost, words } from "../ui/format.ts";
import { Action, Ask, Check, Field, NameField, toast, type Values } from "../ui/forms.tsx";
import { Loaded, TableList } from "../ui/lists.tsx";
import { Badge, Facts, Heading, Owner, Section, TemporalLink, Time } from "../ui/parts.tsx";
import { go } from "../ui/route.ts";
import { Graph, type GraphNode } from "./Graph.tsx";
import { RunCards, type RunGraph } from "./RunPage.tsx";

interface Task {
  id: string;
  title: string;
  instructions: string;
  needs: string[];
  capabilities: string[];
  role?: string;
  checks: { criterion: string }[];
  risk?: string;
  approval: boolean;
}

interface Plan {
  id: string;
  goal: string;
  project?: string;
  status: string;
  stage?: string;
  round: number;
  approvalId?: string;
  reason?: string;
  runId?: string;
  usage: Usage;
  createdAt: string;
  details?: { blueprint: { tasks: Task[] }; estimate: Cost; pipeline?: string };
}

export function Plans() {
  const begin = async ({ worktree, ...values }: Values) =>
    go(path`#/plans/${(await post<Plan>("/plans", { ...values, worktree: worktree !== undefined })).id}`);
  return (
    <>
      <div class="row end">
        <Ask label="New plan" verb="Plan" tone="primary" submit={begin}>
          <Field label="Goal" name="goal" lines={5} required />
          <NameField label="Project" name="project" route="/projects" hint="A scratch workspace" />
          <NameField label="Role" name="role" route="/roles" hint="default" />
          <Check label="Work on a branch of its own" name="worktree" />
        </Ask>
      </div>
      <TableList<Plan>
        route="/plans"
        every={2 * LIVE}
        empty="No plans yet."
        id={(plan) => plan.id}
        columns={{
          Goal: (plan) => (
            <a class="titled" href={path`#/plans/${plan.id}`}>
              <span class="excerpt">{plan.goal}</span> <small>{plan.id}</small>
            </a>
          ),
          Status: (plan) => <Badge status={plan.status} />,
          Project: (plan) => plan.project,
          Cost: (plan) => cost(plan.usage),
          Started: (plan) => <Time at={plan.createdAt} />,
        }}
      />
    </>
  );
}

export function PlanPage({ id }: { id: string }) {
  const route = path`/plans/${id}`;
  const save = (values: Values) => post(`${route}/scenario`, values).then(() => toast.set({ text: "Saved." }));
  return (
    <Loaded query={useQuery<Plan>(route, { every: LIVE / 2 })}>
      {(plan) => (
        <>
          <Heading title={<span class="excerpt">{plan.goal}</span>}>
            {plan.details?.pipeline && (
              <Ask label="Save as scenario" verb="Save" submit={save}>
                <Field label="Name" name="name" required />
              </Ask>
            )}
            {["planning", "waiting"].includes(plan.status) && <Action label="Stop" run={() => post(`${route}/stop`)} />}
          </Heading>
          <div class="row summary">
            <Badge status={plan.status} />
            <Facts
              inline
              facts={{
                Stage: plan.stage,
                Round: plan.round,
                Project: plan.project,
                "Planning cost": cost(plan.usage),
                Estimate: plan.details && plan.details.estimate.calls > 0 && cost(plan.details.estimate),
                Run: plan.runId && <Owner owner={`run/${plan.runId}`} />,
              }}
            />
            <TemporalLink workflow={`plan/${plan.id}`} />
          </div>
          {plan.reason && <p class="banner warn">{plan.reason}</p>}
          <Progress tasks={plan.details?.blueprint.tasks ?? []} runId={plan.runId} />
          {plan.approvalId && <CardOf id={plan.approvalId} />}
        </>
      )}
    </Loaded>
  );
}

function Progress({ tasks, runId }: { tasks: Task[]; runId: string | undefined }) {
  return runId ? <Running tasks={tasks} runId={runId} /> : <Tasks tasks={tasks} />;
}

function Running({ tasks, runId }: { tasks: Task[]; runId: string }) {
  // The plan's own graph stays in view if its run has been deleted.
  const { data: run } = useQuery<RunGraph>(path`/runs/${runId}`, { every: LIVE });
  return (
    <>
      <Tasks tasks={tasks} run={run} />
      {run && <RunCards run={run} />}
    </>
  );
}

/** A task's steps are its turn, its approval and its checks. The first of these statuses among them is its own. */
const STATUSES = ["failed", "stopped", "waiting", "running", "pending", "skipped", "succeeded"];

function nodeOf({ id, title, approval }: Task, run: RunGraph | undefined): GraphNode {
  const steps = run?.steps.filter(({ name }) => name === id || name.startsWith(`${id}-`)) ?? [];
  const status = STATUSES.find((each) => steps.some((step) => step.status === each));
  return status ? { id, status, detail: `${status} · ${title}` } : { id, status: approval ? "ask" : "", detail: title };
}

function Tasks({ tasks, run }: { tasks: Task[]; run?: RunGraph | undefined }) {
  const [picked, pick] = useState<string>();
  const task = tasks.find(({ id }) => id === picked) ?? tasks[0];
  return (
    <div class="split">
      <Graph
        nodes={tasks.map((each) => nodeOf(each, run))}
        edges={tasks.flatMap(({ id, needs }) => needs.map((from) => ({ from, to: id })))}
        chosen={task?.id}
        choose={pick}
      />
      {task && (
        <Section title={task.title} tools={task.approval && <Badge status="ask">asks first</Badge>}>
          <p class="typed">{task.instructions}</p>
          <Facts
            facts={{
              Role: task.role,
              Uses: task.capabilities.map(words).join(", "),
              Checks: task.checks.map((check) => check.criterion).join("\n"),
              Risk: task.risk,
            }}
          />
        </Section>
      )}
    </div>
  );
}
