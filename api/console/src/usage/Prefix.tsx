import { useState } from "preact/hooks";
import { path, withQuery } from "../api/client.ts";
import { useQuery } from "../api/query.ts";
import type { Page } from "../api/types.ts";
import { bytes, count, dollars, words } from "../ui/format.ts";
import { Field, Form, NameField, type Values } from "../ui/forms.tsx";
import { Loaded, Table } from "../ui/lists.tsx";
import { Facts, Section } from "../ui/parts.tsx";

interface Total {
  bytes?: number;
  estimatedTokens?: number;
  microUsd?: number;
  lowerBound: boolean;
}

interface Item {
  kind: string;
  name: string;
  place: string;
  bytes?: number;
  note?: string;
}

interface Report {
  runtime: string;
  onWire: Total;
  deferred: Total;
  items: Item[];
  levers: string[];
  notices: string[];
}

/** Each group has one colour in every bar. What is in none goes with the last. */
const GROUPS = Object.entries({
  "Harness prompt": ["harness_prompt"],
  "Role and instructions": ["role_prompt", "instructions", "surroundings"],
  "Skills, knowledge, memory": ["skills", "knowledge", "memory"],
  "Built-in tools": ["tool"],
  "MCP servers": ["mcp_server"],
  "The rest": [] as string[],
});

function groupOf({ kind }: Item): number {
  const index = GROUPS.findIndex(([, kinds]) => kinds.includes(kind));
  return index < 0 ? GROUPS.length - 1 : index;
}

function inWords(total: Total): string {
  if (total.bytes === undefined) return "unmeasured";
  if (total.bytes === 0 && !total.lowerBound) return "nothing";
  const price = total.microUsd === undefined ? "" : `, ${dollars(total.microUsd)} a request if not cached`;
  const tokens = `about ${count(total.estimatedTokens ?? 0)} tokens`;
  return `${total.lowerBound ? "at least " : ""}${bytes(total.bytes)}, ${tokens}${price}`;
}

export function Prefix() {
  const [asked, ask] = useState<{ route: string; round: number }>();
  const measure = ({ role = "default", ...rest }: Values) =>
    ask({ route: withQuery(path`/roles/${role}/prefix`, rest), round: (asked?.round ?? 0) + 1 });
  return (
    <>
      <Form class="row fields" submit={measure}>
        <NameField label="Role" name="role" route="/roles" hint="default" />
        <Field label="Runtime" name="runtime" hint="The role's, or all" />
        <NameField label="Project" name="project" route="/projects" hint="None" />
        <button class="primary">Measure</button>
      </Form>
      {asked ? (
        <Reports key={asked.round} route={asked.route} />
      ) : (
        <p class="blank">See what every request of a role begins with, and pays for. No provider is called.</p>
      )}
    </>
  );
}

function Reports({ route }: { route: string }) {
  return (
    <Loaded query={useQuery<Page<Report>>(route, { version: 0 })}>
      {({ items }) => {
        const widest = Math.max(...items.map((report) => report.onWire.bytes ?? 0));
        return items.map((report) => <Bar key={report.runtime} report={report} widest={widest} />);
      }}
    </Loaded>
  );
}

function Bar({ report, widest }: { report: Report; widest: number }) {
  const sent = report.items.filter((item) => item.place === "on_wire");
  const groups = GROUPS.map(([name], index) => ({
    name,
    colour: `series-${index}`,
    size: sent.filter((item) => groupOf(item) === index).reduce((sum, item) => sum + (item.bytes ?? 0), 0),
  })).filter(({ size }) => size > 0);
  return (
    <Section title={report.runtime}>
      <div class="stacked" aria-hidden="true">
        {groups.map(({ name, colour, size }) => (
          <i key={name} class={colour} title={name} style={{ width: `${(100 * size) / widest}%` }} />
        ))}
      </div>
      <ul class="legend">
        {groups.map(({ name, colour, size }) => (
          <li key={name}>
            <i class={colour} /> {name} <span class="muted">{bytes(size)}</span>
          </li>
        ))}
      </ul>
      <Facts
        facts={{
          "On the wire": inWords(report.onWire),
          Deferred: inWords(report.deferred),
          Levers: report.levers.join("\n"),
          Notices: report.notices.join("\n"),
        }}
      />
      <details>
        <summary>Every item</summary>
        <Table
          items={report.items}
          id={({ kind, name, place }) => `${kind} ${name} ${place}`}
          columns={{
            Item: (item) => item.name,
            Kind: (item) => words(item.kind),
            Place: (item) => words(item.place),
            Size: (item) => (item.bytes === undefined ? item.note : bytes(item.bytes)),
          }}
        />
      </details>
    </Section>
  );
}
