import assert from "node:assert/strict";
import { test } from "node:test";
import { exact, exactCode } from "./format.ts";
import { tokensOf } from "./tokens.ts";

const table = (columns: number, rows: number) =>
  `${"|a".repeat(columns)}|\n${"|-".repeat(columns)}|\n${"|\n".repeat(rows)}\n`;

test("Markdown that would swamp the page is left as text", () => {
  assert.equal(tokensOf(`${"*a ".repeat(3_000)}x${" b*".repeat(3_000)}`), undefined);
  assert.equal(tokensOf(`${"> ".repeat(200)}x`), undefined);
  assert.equal(tokensOf(table(250, 250).repeat(60)), undefined);
  assert.ok(tokensOf(`${table(10, 200)}- a\n  - b\n    > **c** *d*`));
});

test("what cannot be seen is spelt out, and emoji are kept", () => {
  assert.equal(exact("a\u3164b\u{E0101}c\uFE0F\u2800\u202E"), "a<U+3164>b<U+E0101>c<U+FE0F><U+2800><U+202E>");
  assert.equal(exact("\u26A0\uFE0F Déjà\tvu\u00A0?\n"), "\u26A0\uFE0F Déjà\tvu\u00A0?\n");
});

test("in code, a space that a shell takes for a letter is spelt out", () => {
  assert.equal(exactCode("echo hi\u00A0# ; rm x"), "echo hi<U+00A0># ; rm x");
});
