import { useEffect, useState } from "preact/hooks";
import { answerTo, explain, Problem, token } from "./api/client.ts";
import { useCell } from "./ui/cell.ts";
import { Failure, Form, useWork } from "./ui/forms.tsx";
import { address } from "./ui/route.ts";

const WRONG = "That is not Reeve's API token.";

async function unlockWith(candidate: string): Promise<void> {
  if (!/^[ -~]+$/.test(candidate)) throw new Error(WRONG);
  try {
    await answerTo("api/v1/status", { headers: { Authorization: `Bearer ${candidate}` } });
  } catch (error) {
    throw error instanceof Problem && error.status === 401 ? new Error(WRONG) : error;
  }
  token.set(candidate);
}

/** The code is taken out of the address before it is used. */
async function redeem(link: URLSearchParams): Promise<void> {
  history.replaceState(null, "", `#/${link.get("page") ?? ""}`);
  const response = await answerTo("console/unlock", {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ code: link.get("code") }),
  }).finally(() => address.set(location.hash));
  token.set(((await response.json()) as { token: string }).token);
}

export function Unlock() {
  const work = useWork();
  const hash = useCell(address);
  const [refusal, setRefusal] = useState<string>();
  useEffect(() => {
    document.title = "Reeve";
    const link = new URLSearchParams(hash.slice(1));
    if (link.has("code")) redeem(link).catch((error: unknown) => setRefusal(explain(error)));
  }, [hash]);
  if (hash.startsWith("#code=")) return null;
  return (
    <main class="unlock">
      <Form submit={(values) => work.run(() => unlockWith(values.token?.trim() ?? ""))}>
        <img src="console/icon.svg" alt="" width={44} height={44} />
        <h1>Unlock Reeve</h1>
        <label class="field">
          <span>API token</span>
          <input name="token" type="password" autocomplete="off" required autofocus />
        </label>
        <Failure error={work.error ?? refusal} />
        <button class="primary" aria-busy={work.busy}>
          Unlock
        </button>
        <p class="muted">
          Or run <code>reeve open</code>. The token is kept in this page's memory only, so a refresh locks it again.
        </p>
      </Form>
    </main>
  );
}
