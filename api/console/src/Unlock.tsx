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
  try {
    const response = await answerTo("console/unlock", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ code: link.get("code") }),
    });
    token.set(((await response.json()) as { token: string }).token);
  } finally {
    address.set(location.hash);
  }
}

/** Uses up a link's code even if the page is unlocked, where it would stay in the address and undo the next Lock. */
export function useLink(): { redeeming: boolean; refusal: string | undefined } {
  const hash = useCell(address);
  const redeeming = hash.startsWith("#code=");
  const [refusal, setRefusal] = useState<string>();
  useEffect(() => token.watch(() => setRefusal(undefined)), []);
  useEffect(() => {
    if (redeeming) redeem(new URLSearchParams(hash.slice(1))).catch((error: unknown) => setRefusal(explain(error)));
  }, [hash, redeeming]);
  return { redeeming, refusal };
}

export function Unlock({ refusal }: { refusal: string | undefined }) {
  const work = useWork();
  useEffect(() => {
    document.title = "Reeve";
  }, []);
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
