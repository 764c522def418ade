import { path, post } from "../api/client.ts";
import { LIVE, useQuery } from "../api/query.ts";
import { CardOf } from "../inbox/Card.tsx";
import { Action, Ask, Check, Field, NameField, type Values } from "../ui/forms.tsx";
import { Loaded, TableList } from "../ui/lists.tsx";
import { Badge, Facts, Heading, Owner, Section, TemporalLink, Time } from "../ui/parts.tsx";
import { go } from "../ui/route.ts";
import { Changes, RevisionLink } from "./Revisions.tsx";
import { Evidence } from "./Scorecards.tsx";

interface Improvement {
  id: string;
  status: string;
  origin: string;
  request: { goal?: string; project?: string };
  sessions: string[];
  incumbent: string;
  candidate?: string;
  summary?: string;
  trialId?: string;
  approvalId?: string;
  lesson?: string;
  detail?: string;
  createdAt: string;
  endedAt?: string;
}

const titleOf = ({ request, summary, id }: Improvement) => request.goal ?? summary ?? id;

export function Improvements() {
  const start = async ({ evidence, skillOnly, ...values }: Values) => {
    const wish = { ...values, skillOnly: skillOnly !== undefined, evidence: evidence?.match(/[^\s,]+/g) ?? [] };
    go(path`#/improvements/${(await post<Improvement>("/improvements", wish)).id}`);
  };
  return (
    <>
      <div class="row end">
        <Ask label="New improvement" verb="Start" tone="primary" submit={start}>
          <Field label="Goal" name="goal" lines={3} hint="What should go better" />
          <Field label="Evidence" name="evidence" hint="Ids of sessions, runs and artifacts" />
          <NameField label="Project" name="project" route="/projects" hint="All" />
          <NameField label="Role" name="role" route="/roles" hint="default" />
          <NameField label="Judge on a scenario" name="scenario" route="/scenarios" />
          <NameField label="Or on a benchmark" name="benchmark" route="/benchmarks" />
          <Check label="Change nothing but one skill" name="skillOnly" />
          <p class="muted">Its trials call the role's model many times, within the role's budget.</p>
        </Ask>
      </div>
      <TableList<Improvement>
        route="/improvements"
        every={2 * LIVE}
        empty="No improvements yet."
        id={(improvement) => improvement.id}
        columns={{
          Goal: (improvement) => (
            <a class="titled" href={path`#/improvements/${improvement.id}`}>
              <span class="excerpt">{titleOf(improvement)}</span> <small>{improvement.id}</small>
            </a>
          ),
          Status: ({ status }) => <Badge status={status} />,
          Project: ({ request }) => request.project,
          Origin: ({ origin }) => origin,
          Started: ({ createdAt }) => <Time at={createdAt} />,
        }}
      />
    </>
  );
}

export function ImprovementPage({ id }: { id: string }) {
  const route = path`/improvements/${id}`;
  return (
    <Loaded query={useQuery<Improvement>(route, { every: LIVE })}>
      {(improvement) => (
        <>
          <Heading title={<span class="excerpt">{titleOf(improvement)}</span>}>
            {!improvement.endedAt && <Action label="Cancel" run={() => post(`${route}/cancel`)} />}
          </Heading>
          <div class="row summary">
            <Badge status={improvement.status} />
            <Facts
              inline
              facts={{
                Project: improvement.request.project,
                Incumbent: <RevisionLink id={improvement.incumbent} />,
                Candidate: improvement.candidate && <RevisionLink id={improvement.candidate} />,
              }}
            />
            <TemporalLink workflow={`improvement/${id}`} />
          </div>
          <Facts
            facts={{
              Proposal: improvement.summary,
              Outcome: improvement.detail,
              Lesson: improvement.lesson,
              Sessions: improvement.sessions.length > 0 && (
                <span class="row">
                  {improvement.sessions.map((session) => (
                    <Owner key={session} owner={`session/${session}`} />
                  ))}
                </span>
              ),
            }}
          />
          {improvement.approvalId && !improvement.endedAt && <CardOf id={improvement.approvalId} />}
          {improvement.candidate && (
            <Section title="The change">
              <Changes from={improvement.incumbent} to={improvement.candidate} />
            </Section>
          )}
          {improvement.trialId && <Evidence id={improvement.trialId} />}
        </>
      )}
    </Loaded>
  );
}
