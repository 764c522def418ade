import type { Usage } from "../api/types.ts";

export interface Verdict {
  effect: string;
  source: string;
  reason: string;
}

interface Data {
  "turn.started": { runtime: string };
  "message.received": { text: string };
  "model.delta": { text: string };
  "model.answered": { purpose: string; text: string; toolCalls: { name: string; arguments: string }[]; usage: Usage };
  "action.started": { call: string; summary: string; verdict: Verdict };
  "action.denied": Data["action.started"];
  "action.finished": { call: string; status: string; output: string; artifactId?: string };
  "approval.requested": Data["action.started"] & { approvalId: string };
  "approval.settled": { approvalId: string; status: string; decidedBy?: string; reason?: string };
  "connection.judged": { host: string; port: number; verdict: Verdict };
  "runtime.switched": { from: string; to: string; reason: string };
  "turn.resting": { reason: string; until?: string };
  "runner.answered": { text: string };
  "agent.told": { text: string };
  "context.compacted": { summary: string };
  notice: { text: string };
  "turn.ended": { status: string; error?: string; usage: Usage; changedFiles?: unknown[] };
}

export type SessionEvent = {
  [Type in keyof Data]: { type: Type; data: Data[Type]; sequence: number; turn: number; at: string; live?: boolean };
}[keyof Data];

export interface Call {
  kind: "call";
  text: string;
  status: string;
  verdict?: Verdict;
  arguments?: string | undefined;
  output?: string;
  artifactId?: string | undefined;
}

type Content =
  | Call
  | { kind: "turn" | "user" | "agent"; text: string }
  | { kind: "note"; label: string; status: string; text: string; approvalId?: string; until?: string | undefined }
  | { kind: "ending"; status: string; text: string; usage: Usage; changedFiles: number };

/** The sequence is that of the event which began it. */
export type Entry = Content & { sequence: number; at: string };

/** A session's events, folded into what a reader sees. An entry that changes is replaced, never altered. */
export class Entries {
  readonly all: Entry[] = [];
  /** The answer that is being written. */
  draft = "";
  sequence = 0;
  /** Where the calls that have no result yet are. */
  readonly #open = new Map<string, number>();
  readonly #requested = new Map<string, { name: string; arguments: string }>();

  add(event: SessionEvent): void {
    this.sequence = event.sequence;
    const content = this.#read(event);
    if (content) this.all.push({ ...content, sequence: event.sequence, at: event.at });
  }

  #read({ type, data, sequence, turn }: SessionEvent): Content | undefined {
    switch (type) {
      case "turn.started":
        return { kind: "turn", text: `Turn ${turn} on ${data.runtime}` };
      case "message.received":
        return { kind: "user", text: data.text };
      case "model.delta":
        this.draft += data.text;
        return undefined;
      case "model.answered":
        if (data.purpose !== "agent") return undefined;
        this.draft = "";
        data.toolCalls.forEach((call, index) => this.#requested.set(`${sequence}.${index}`, call));
        return data.text.trim() ? { kind: "agent", text: data.text } : undefined;
      case "runner.answered":
        return { kind: "agent", text: data.text };
      case "approval.requested": {
        // A call that has started may raise a card of its own, as a question does.
        const [call = ""] = data.call.split(" asks ");
        if (this.#open.has(call)) return undefined;
        if (this.#requested.has(call))
          return this.#call(call, { text: data.summary, verdict: data.verdict, status: "waiting" });
        return { kind: "note", label: "asks", status: "waiting", text: data.summary, approvalId: data.approvalId };
      }
      case "action.started":
        return this.#call(data.call, { text: data.summary, verdict: data.verdict, status: "running" });
      case "action.denied":
        return this.#end(data.call, { text: data.summary, verdict: data.verdict, status: "denied" });
      case "action.finished":
        return this.#end(data.call, { status: data.status, output: data.output, artifactId: data.artifactId });
      case "approval.settled": {
        const text = `${data.decidedBy ? `by ${data.decidedBy}` : ""}${data.reason ? `: ${data.reason}` : ""}`;
        return { kind: "note", label: data.status, status: data.status, text, approvalId: data.approvalId };
      }
      case "connection.judged":
        return note(data.verdict.effect, `${data.host}:${data.port}. ${data.verdict.reason}`, data.verdict.effect);
      case "runtime.switched":
        this.draft = "";
        return note("failover", `${data.from} → ${data.to}. ${data.reason}`, "waiting");
      case "turn.resting":
        return { kind: "note", label: "resting", status: "waiting", text: data.reason, until: data.until };
      case "context.compacted":
        return note("compacted", "Earlier messages were summarised for the model.");
      case "agent.told":
        return note("told", data.text);
      case "notice":
        this.draft = "";
        return note("notice", data.text);
      case "turn.ended":
        this.draft = "";
        for (const [call, index] of this.#open) {
          const started = (this.all[index] as Call).status === "running";
          this.#end(call, { status: started ? "unknown" : "not run" });
        }
        this.#requested.clear();
        return {
          kind: "ending",
          status: data.status,
          text: data.error ?? "",
          usage: data.usage,
          changedFiles: data.changedFiles?.length ?? 0,
        };
      default:
        return undefined;
    }
  }

  /** Gives the call if it is new, and otherwise changes its entry. */
  #call(id: string, change: Partial<Call> & { status: string }): Call | undefined {
    const index = this.#open.get(id);
    if (index !== undefined) {
      this.all[index] = { ...(this.all[index] as Entry & Call), ...change };
      return undefined;
    }
    this.#open.set(id, this.all.length);
    const requested = this.#requested.get(id);
    return { kind: "call", text: requested?.name ?? "call", arguments: requested?.arguments, ...change };
  }

  #end(id: string, change: Partial<Call> & { status: string }): Call | undefined {
    const call = this.#call(id, change);
    this.#open.delete(id);
    return call;
  }
}

function note(label: string, text: string, status = ""): Content {
  return { kind: "note", label, status, text };
}
