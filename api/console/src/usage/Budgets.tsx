import { dollars, duration, plural, roughly } from "../ui/format.ts";
import { List } from "../ui/lists.tsx";
import { Facts, Section } from "../ui/parts.tsx";
import { Meter } from "./Spending.tsx";

interface Line {
  span: "turn" | "session" | "day" | "role";
  measure: keyof typeof MEASURES;
  limit: number;
  spent?: number;
}

interface Budget {
  role: string;
  limits: Line[];
  error?: string;
}

const MEASURES = {
  calls: (amount: number) => plural(amount, "call"),
  tokens: (amount: number) => `${roughly(amount)} tokens`,
  microUsd: dollars,
  workMillis: duration,
};

export function Budgets() {
  return (
    <List<Budget> route="/budgets" empty="The brain has no roles.">
      {(budgets) => (
        <div class="tiles">
          {budgets.map((budget) => (
            <RoleBudget key={budget.role} {...budget} />
          ))}
        </div>
      )}
    </List>
  );
}

function RoleBudget({ role, limits, error }: Budget) {
  const each = (span: Line["span"]) =>
    limits
      .filter((line) => line.span === span)
      .map((line) => MEASURES[line.measure](line.limit))
      .join(", ");
  return (
    <Section title={role}>
      {error ? <p class="wrong">{error}</p> : limits.length === 0 && <p class="muted">Unlimited.</p>}
      {limits.map(
        ({ span, measure, limit, spent }) =>
          spent !== undefined && (
            <Meter
              key={span + measure}
              label={`${MEASURES[measure](spent)} ${span === "day" ? "today" : "in all"}`}
              value={`of ${MEASURES[measure](limit)}`}
              part={spent}
              whole={limit}
              tone={spent >= limit ? "bad" : spent >= 0.8 * limit ? "warn" : ""}
            />
          ),
      )}
      <Facts facts={{ "Each turn": each("turn"), "Each session": each("session") }} />
    </Section>
  );
}
