import { exactCode } from "./format.ts";

const KINDS: [RegExp, string][] = [
  [/^diff --git /, "file"],
  [/^@@/, "hunk"],
  [/^\+/, "added"],
  [/^-/, "removed"],
];
const MOST_COLOURED_LINES = 20_000;

/** Text that is shown whole, with nothing hidden in it. */
export function Code({ text }: { text: string }) {
  return <pre class="code">{exactCode(text)}</pre>;
}

/** Right-to-left letters would move the operators between them, so it is drawn in the order that a shell reads it. */
export function Command({ text }: { text: string }) {
  return <pre class="code command">{exactCode(text)}</pre>;
}

export function Diff({ text }: { text: string }) {
  const lines = exactCode(text).replace(/\n$/, "").split("\n");
  if (lines.length > MOST_COLOURED_LINES) return <Code text={text} />;
  return (
    <pre class="code diff">
      {lines.map((line, index) => (
        <span key={index} class={KINDS.find(([start]) => start.test(line))?.[1]}>
          {line + "\n"}
        </span>
      ))}
    </pre>
  );
}

export function Value({ value }: { value: unknown }) {
  return <Code text={typeof value === "string" ? value : JSON.stringify(value, null, 2)} />;
}
