import { post } from "../api/client.ts";
import { fromNow, localTime } from "../ui/format.ts";
import { Action } from "../ui/forms.tsx";
import { TableList } from "../ui/lists.tsx";
import { Badge } from "../ui/parts.tsx";

interface Runtime {
  runtime: string;
  openUntil: string | null;
  reason?: string;
  roles: string[];
}

export function Breakers() {
  return (
    <TableList<Runtime>
      route="/runtimes"
      whole
      empty="No role names a runtime yet."
      id={({ runtime }) => runtime}
      columns={{
        Runtime: ({ runtime }) => <span class="mono">{runtime}</span>,
        Breaker: ({ openUntil }) => <Badge status={openUntil ? "open" : "closed"} />,
        Resets: ({ openUntil }) => openUntil && `${fromNow(openUntil)}, ${localTime(openUntil)}`,
        Reason: ({ reason }) => reason,
        Roles: ({ roles }) => roles.join(", "),
        Actions: ({ runtime, openUntil }) =>
          openUntil && <Action label="Reset" run={() => post("/runtimes/reset", { runtime })} />,
      }}
    />
  );
}
