import { path, post } from "../api/client.ts";
import { LIVE, useQuery } from "../api/query.ts";
import type { Usage } from "../api/types.ts";
import { cost, words } from "../ui/format.ts";
import { Action } from "../ui/forms.tsx";
import { Loaded, Table, TableList } from "../ui/lists.tsx";
import { Badge, Facts, Heading, Section, Time } from "../ui/parts.tsx";
import { Meter } from "../usage/Spending.tsx";
import { RevisionLink } from "./Revisions.tsx";

interface Comparison {
  id: string;
  kind: string;
  name: string;
  status: string;
  project?: string;
  incumbent?: string;
  candidate: string;
  verdict?: string;
  reason?: string;
  createdAt: string;
}

interface Estimate {
  value: number;
  low: number;
  high: number;
}

interface Trial {
  runId?: string;
  outcome: string;
  detail?: string;
}

interface Scorecard extends Comparison {
  trials: number;
  finished: number;
  usage: Usage;
  tally: Record<"wins" | "losses" | "ties" | "invalid" | "signTest", number> &
    Partial<Record<"incumbent" | "candidate" | "gain", Estimate>>;
  pairs: { task: string; replicate: number; incumbent?: Trial; candidate?: Trial; invalid?: string }[];
}

const percent = (share: number) => `${Math.round(100 * share)}%`;
const ranged = ({ value, low, high }: Estimate) => `${percent(value)} (${percent(low)} to ${percent(high)})`;
const outcome = ({ status, verdict }: Comparison) => (status === "ended" && verdict ? verdict : status);

export function Scorecards() {
  return (
    <TableList<Comparison>
      route="/scorecards"
      every={2 * LIVE}
      empty="No scorecards yet. Each improvement, canary and benchmark makes one."
      id={(card) => card.id}
      columns={{
        Scorecard: ({ id, name }) => (
          <a class="titled" href={path`#/scorecards/${id}`}>
            {name} <small>{id}</small>
          </a>
        ),
        Verdict: (card) => <Badge status={outcome(card)} />,
        Kind: (card) => card.kind,
        Project: (card) => card.project,
        Started: (card) => <Time at={card.createdAt} />,
      }}
    />
  );
}

export function ScorecardPage({ id }: { id: string }) {
  return (
    <>
      <Heading title="Scorecard" />
      <Evidence id={id} />
    </>
  );
}

function Result({ trial }: { trial: Trial | undefined }) {
  if (!trial) return null;
  const badge = <Badge status={trial.outcome} />;
  return <span title={trial.detail}>{trial.runId ? <a href={path`#/runs/${trial.runId}`}>{badge}</a> : badge}</span>;
}

export function Evidence({ id }: { id: string }) {
  const route = path`/scorecards/${id}`;
  return (
    <Loaded query={useQuery<Scorecard>(route, { every: LIVE })}>
      {({ tally, ...card }) => (
        <Section
          title={`Trials of ${card.name}`}
          tools={
            <>
              <Badge status={outcome(card)} />
              {card.status === "running" && <Action label="Cancel trials" run={() => post(`${route}/cancel`)} />}
            </>
          }
        >
          {card.reason && <p>{card.reason}</p>}
          <div class="split even sheet">
            <Facts
              facts={{
                Trials: `${card.finished} of ${card.trials}`,
                Pairs:
                  card.incumbent &&
                  `${tally.wins} won, ${tally.losses} lost, ${tally.ties} tied, ${tally.invalid} invalid`,
                Gain: tally.gain && `${ranged(tally.gain)}, p = ${tally.signTest.toPrecision(2)}`,
                Cost: cost(card.usage),
                Incumbent: card.incumbent && <RevisionLink id={card.incumbent} />,
                Candidate: <RevisionLink id={card.candidate} />,
              }}
            />
            <div class="stack">
              <PassRate label="The incumbent passes" rate={tally.incumbent} />
              <PassRate label="The candidate passes" rate={tally.candidate} />
            </div>
          </div>
          {card.pairs.length > 0 && (
            <Table
              items={card.pairs}
              id={({ task, replicate }) => `${task} ${replicate}`}
              columns={{
                Task: ({ task, replicate }) => `${task}, try ${replicate}`,
                Incumbent: (pair) => <Result trial={pair.incumbent} />,
                Candidate: (pair) => <Result trial={pair.candidate} />,
                "Not counted": ({ invalid }) => invalid && words(invalid),
              }}
            />
          )}
        </Section>
      )}
    </Loaded>
  );
}

function PassRate({ label, rate }: { label: string; rate: Estimate | undefined }) {
  return rate ? <Meter label={label} value={ranged(rate)} part={rate.value} whole={1} /> : null;
}
