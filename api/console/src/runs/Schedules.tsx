import { path, post } from "../api/client.ts";
import { LIVE } from "../api/query.ts";
import { Action } from "../ui/forms.tsx";
import { TableList } from "../ui/lists.tsx";
import { Badge, Heading, Owner, Time } from "../ui/parts.tsx";

interface Firing {
  id: string;
  at: string;
  runId?: string;
  error?: string;
}

interface Trigger {
  scenario: string;
  name?: string;
  schedule?: { timing: { cron?: string; every?: string; timezone: string }; paused: boolean; next: string[] };
  webhook?: { path: string };
  last?: Firing;
  problem?: string;
}

function cause({ schedule, webhook }: Trigger): string | undefined {
  if (!schedule) return webhook && `POST ${webhook.path}`;
  const { cron, every = "", timezone } = schedule.timing;
  return cron ? `${cron} (${timezone})` : `every ${every.replace("PT", "").toLowerCase()}`;
}

export function Schedules() {
  return (
    <TableList<Trigger>
      route="/triggers"
      empty="No schedules or webhooks. A scenario declares them under triggers."
      id={({ scenario, name = "" }) => `${scenario} ${name}`}
      columns={{
        Trigger: ({ scenario, name }) =>
          name ? (
            <a class="titled" href={path`#/schedules/${scenario}/${name}`}>
              {scenario} <small>{name}</small>
            </a>
          ) : (
            scenario
          ),
        When: (trigger) => (
          <>
            {cause(trigger) && <code>{cause(trigger)}</code>} <span class="wrong">{trigger.problem}</span>
          </>
        ),
        Next: ({ schedule }) => (schedule?.paused ? <Badge status="paused" /> : <Time at={schedule?.next[0]} />),
        Last: ({ last }) => last && (last.error ? <Badge status="failed" /> : <Time at={last.at} />),
        Actions: ({ scenario, name = "", schedule }) => {
          const tell = (verb: string) => () => post(path`/triggers/${scenario}/${name}/${verb}`);
          return (
            schedule && (
              <>
                <Action label={schedule.paused ? "Resume" : "Pause"} run={tell(schedule.paused ? "resume" : "pause")} />
                <Action label="Run now" done="It ticks now." run={tell("fire")} />
              </>
            )
          );
        },
      }}
    />
  );
}

export function Firings({ id, part }: { id: string; part: string }) {
  return (
    <>
      <Heading title={`${id}: ${part}`} />
      <TableList<Firing>
        route={path`/triggers/${id}/${part}/firings`}
        every={LIVE}
        empty="It has not fired yet."
        id={(firing) => firing.id}
        columns={{
          Run: ({ runId, error }) => (runId ? <Owner owner={`run/${runId}`} /> : <span class="wrong">{error}</span>),
          Fired: (firing) => <Time at={firing.at} />,
        }}
      />
    </>
  );
}
