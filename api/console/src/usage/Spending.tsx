import { useState } from "preact/hooks";
import { CALM, type Query, useQuery } from "../api/query.ts";
import type { Cost } from "../api/types.ts";
import { cost, count, dollars, duration, roughly } from "../ui/format.ts";
import { Choice } from "../ui/forms.tsx";
import { Loaded } from "../ui/lists.tsx";
import { Facts, Section } from "../ui/parts.tsx";

interface Row extends Cost {
  name: string;
  tokens: number;
  workMillis: number;
}

interface Report {
  since: string;
  items: Row[];
  total: Row;
}

const MEASURES = { microUsd: "Cost", tokens: "Tokens", calls: "Calls" };
type Measure = keyof typeof MEASURES;

const PERIODS = { 7: "7 days", 30: "30 days", 90: "90 days" };
const DAY = 86_400_000;
const MOST_BARS = 20;

const amount = (row: Row, measure: Measure) => (measure === "microUsd" ? cost(row) : roughly(row[measure]));
const percent = (part: number, whole: number) => `${whole ? (100 * part) / whole : 0}%`;

export function Spending() {
  const [days, setDays] = useState("30");
  const [chosen, setMeasure] = useState<string>();
  const byDay = useQuery<Report>(`/usage?by=day&days=${days}`, { every: CALM });
  const byRole = useQuery<Report>(`/usage?by=role&days=${days}`, { every: CALM });
  const byRuntime = useQuery<Report>(`/usage?by=runtime&days=${days}`, { every: CALM });
  // On a subscription nothing has a price, and a chart of costs would be blank.
  const measure = (chosen ?? (byDay.data?.total.microUsd === 0 ? "tokens" : "microUsd")) as Measure;
  return (
    <>
      <div class="row">
        <Choice label="Period" value={days} options={PERIODS} choose={setDays} />
        <Choice label="Measure" value={measure} options={MEASURES} choose={setMeasure} />
      </div>
      <Loaded query={byDay}>
        {({ total, ...report }) => (
          <>
            <div class="totals">
              <Facts
                facts={{
                  Cost: cost(total),
                  Tokens: roughly(total.tokens),
                  "Model calls": count(total.calls),
                  Work: duration(total.workMillis),
                }}
              />
            </div>
            <Section title="By day (UTC)">
              <Days {...report} days={Number(days)} measure={measure} />
            </Section>
          </>
        )}
      </Loaded>
      <div class="split even">
        <Ranking title="By role" query={byRole} measure={measure} />
        <Ranking title="By runtime" query={byRuntime} measure={measure} />
      </div>
    </>
  );
}

function Days({ since, items, days, measure }: { since: string; items: Row[]; days: number; measure: Measure }) {
  if (items.length === 0) return <p class="blank">No model has been called in this period.</p>;
  const most = Math.max(...items.map((row) => row[measure]));
  const dates = Array.from({ length: days }, (_, n) =>
    new Date(Date.parse(since) + n * DAY).toISOString().slice(0, 10),
  );
  return (
    <figure class="columns">
      <small>{measure === "microUsd" ? dollars(most) : roughly(most)}</small>
      <div>
        {dates.map((date) => {
          const row = items.find(({ name }) => name === date);
          const label = `${date}: ${row ? amount(row, measure) : "nothing"}`;
          return (
            <span key={date} role="img" aria-label={label} title={label}>
              <i style={{ height: percent(row?.[measure] ?? 0, most) }} />
            </span>
          );
        })}
      </div>
      <figcaption>
        <small>{since}</small>
        <small>today</small>
      </figcaption>
    </figure>
  );
}

function Ranking({ title, query, measure }: { title: string; query: Query<Report>; measure: Measure }) {
  return (
    <Section title={title}>
      <Loaded query={query}>
        {({ items }) => {
          const rows = items.toSorted((one, other) => other[measure] - one[measure]);
          return (
            <>
              {rows.length === 0 && <p class="blank">Nothing in this period.</p>}
              {rows.slice(0, MOST_BARS).map((row) => (
                <Meter
                  key={row.name}
                  label={row.name}
                  value={amount(row, measure)}
                  part={row[measure]}
                  whole={rows[0]?.[measure] ?? 0}
                />
              ))}
              {rows.length > MOST_BARS && <p class="muted">{`And ${rows.length - MOST_BARS} more.`}</p>}
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}

export function Meter(props: { label: string; value: string; part: number; whole: number; tone?: string }) {
  return (
    <div class={`meter ${props.tone ?? ""}`}>
      <span>{props.label}</span>
      <span>{props.value}</span>
      <div aria-hidden="true">
        <i style={{ width: percent(Math.min(props.part, props.whole), props.whole) }} />
      </div>
    </div>
  );
}
