// Runs the same agent work on each subject in turn and prints one row each. See docs/performance.md.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { subjects } from './subjects.mjs';
import { startWorld } from './world.mjs';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    calls: { type: 'string', default: '25' },
    bytes: { type: 'string', default: '200' },
    seconds: { type: 'string', default: '8' },
    warmup: { type: 'string', default: '30' },
    with: { type: 'string' },
    json: { type: 'string' },
  },
});
if (options.with) Object.assign(subjects, (await import(path.resolve(options.with))).subjects);

const median = (samples) => samples.toSorted((a, b) => a - b)[samples.length >> 1];
let serial = 0;

async function timedTurn(world, subject, calls) {
  const id = `t${serial++}`;
  const start = performance.now();
  const answer = await subject.turn(id, `script id=${id} calls=${calls} bytes=${options.bytes}`);
  const elapsed = performance.now() - start;
  assert.equal(answer, `done ${id}`);
  for (let step = 1; step <= calls; step++) assert.equal(world.effects.get(`${id}/${step}`), 1, `effect ${id}/${step}`);
  return elapsed;
}

async function timedApproval(world, subject) {
  const id = `a${serial++}`;
  const handle = await subject.park(id, `script id=${id} calls=1 gate=1`);
  await sleep(150);
  assert.equal(world.effects.get(`${id}/1`), undefined, 'ran before its approval');
  const effect = once(world, `effect ${id}/1`).then(() => performance.now());
  const finished = once(world, `model ${id}/2`);
  const start = performance.now();
  await subject.approve(handle);
  await finished;
  assert.equal(world.effects.get(`${id}/1`), 1, `effect ${id}/1`);
  return (await effect) - start;
}

async function repeat(seconds, clients, work) {
  const samples = [];
  const watchdog = setTimeout(() => assert.fail('the subject is stuck'), (seconds + 120) * 1000);
  const start = performance.now();
  await Promise.all(
    Array.from({ length: clients }, async () => {
      while (performance.now() - start < seconds * 1000) samples.push(await work());
    }),
  );
  clearTimeout(watchdog);
  return { median: median(samples), perSecond: samples.length / ((performance.now() - start) / 1000) };
}

async function measure(world, subject) {
  const [calls, seconds] = [Number(options.calls), Number(options.seconds)];
  const turnOf = (n) => () => timedTurn(world, subject, n);
  await repeat(options.warmup / 6, 8, turnOf(0));
  await repeat(options.warmup / 6, 16, () => timedApproval(world, subject));
  await repeat((options.warmup * 2) / 3, 8, turnOf(calls));
  return {
    'chat ms': (await repeat(seconds / 2, 1, turnOf(0))).median,
    'turn ms': (await repeat(seconds, 1, turnOf(calls))).median,
    'long turn ms': (await repeat(seconds, 1, turnOf(calls * 4))).median,
    'turns/s x32': (await repeat(seconds * 2, 32, turnOf(calls))).perSecond,
    'approve ms': (await repeat(seconds, 1, () => timedApproval(world, subject))).median,
  };
}

const results = {};
for (const name of positionals) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), `race-${name}-`));
  const world = await startWorld();
  const subject = await subjects[name](world, dir);
  try {
    const row = await measure(world, subject);
    results[name] = Object.fromEntries(Object.entries(row).map(([key, value]) => [key, Number(value.toFixed(1))]));
  } finally {
    await subject.stop();
    world.close();
  }
  fs.rmSync(dir, { recursive: true, force: true });
}
console.table(results);
if (options.json) fs.writeFileSync(options.json, JSON.stringify(results));
process.exit(0);
