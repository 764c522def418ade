import assert from "node:assert/strict";
import { test } from "node:test";
import { Entries, type SessionEvent } from "./entries.ts";

const verdict = { effect: "allow", source: "profile", reason: "" };

function fold(events: [type: string, data: object][]): Entries {
  const entries = new Entries();
  events.forEach(([type, data], index) =>
    entries.add({ type, data, sequence: index + 1, turn: 1, at: "" } as SessionEvent),
  );
  return entries;
}

test("however calls interleave, each is one entry with its own outcome", () => {
  let seed = 1;
  const random = (below: number) => (seed = (seed * 48_271) % 2_147_483_647) % below;
  for (let round = 0; round < 200; round++) {
    const calls = Array.from({ length: 1 + random(6) }, (_, call) => {
      const data = { call: `1.${call}`, summary: `call ${call}`, verdict, status: "ok", output: "" };
      const [outcome, ...types] = [
        ["ok", "action.started", "action.finished"],
        ["ok", "approval.requested", "action.started", "action.finished"],
        ["ok", "action.started", "approval.requested", "action.finished"],
        ["denied", "approval.requested", "action.denied"],
        ["not run", "approval.requested"],
        ["unknown", "action.started"],
      ][random(6)] as string[];
      return { data, outcome, types };
    });
    const toolCalls = calls.map(() => ({ name: "shell", arguments: "{}" }));
    const events: [string, object][] = [["model.answered", { purpose: "agent", text: "", toolCalls }]];
    while (calls.some(({ types }) => types.length > 0)) {
      const call = calls[random(calls.length)];
      const type = call?.types.shift();
      if (call && type) events.push([type, call.data]);
    }
    const shown = fold([...events, ["turn.ended", { status: "stopped" }]]).all.filter((entry) => entry.kind === "call");
    assert.deepEqual(
      shown.map(({ text, status }) => [text, status]).toSorted(),
      calls.map(({ data, outcome }) => [data.summary, outcome]),
    );
  }
});

test("the stored answer replaces its streamed pieces, and unknown events are ignored", () => {
  const entries = fold([
    ["model.delta", { text: "Hel" }],
    ["something.new", {}],
    ["model.answered", { purpose: "policy", text: "allow", toolCalls: [] }],
    ["model.answered", { purpose: "agent", text: "Hello", toolCalls: [] }],
  ]);
  assert.deepEqual([entries.draft, entries.all.map(({ text }) => text)], ["", ["Hello"]]);
});
