import Benchmark from "benchmark";
import { parseArgs } from "node:util";
import { COMMON_OPTIONS, COMMON_USAGE, chooseNames, fail, positiveNumber, runCommand, writeJson } from "./command.ts";
import { OPERATIONS, PRELUDE } from "./operation-list.ts";
import { choosePeers } from "./peers.ts";
import { compare, formatTable, type Row } from "./report.ts";
import { Worker } from "./worker.ts";

const USAGE = `Usage: npm run bench:operations -- [options] [part of an operation's name...]
Times single operations in one lasting process per peer. A JIT may remove an operation and show a time near zero.
  --time S       seconds to sample each operation on each peer (default: 0.3)
${COMMON_USAGE}`;

/** Copies of the statement in the loop's body, which make the loop's own cost small. */
const COPIES = 20;
/** A batch lasts at least this long, which makes the cost of a round trip through the pipes small. */
const BATCH_MS = 10;

function batchSource(setup: string, statement: string): string {
  const body = `${statement.replace(/^/gm, "        ")}\n`.repeat(COPIES);
  return `${PRELUDE}\ndef batch(passes):\n    ${setup}\n    for _ in range(passes):\n${body}`;
}

async function passesPerBatch(worker: Worker): Promise<number> {
  // Two slow batches in a row, so that one pause to compile or collect does not end the search.
  for (let passes = 16, slow = 0; ;) {
    const start = performance.now();
    await worker.run(`batch(${passes})`);
    slow = performance.now() - start >= BATCH_MS ? slow + 1 : 0;
    if (slow === 2) return passes;
    if (slow === 0) passes *= 2;
  }
}

async function nanoseconds(worker: Worker, operation: string, seconds: number): Promise<number> {
  await worker.run(batchSource(...OPERATIONS[operation]));
  const passes = await passesPerBatch(worker);
  return new Promise((resolve, reject) => {
    const benchmark: Benchmark = new Benchmark(operation, {
      defer: true,
      maxTime: seconds,
      minTime: BATCH_MS / 1000,
      fn: (deferred: Benchmark.Deferred) => void worker.run(`batch(${passes})`).then(() => deferred.resolve(), reject),
      onComplete: () => resolve((benchmark.stats.mean * 1e9) / (passes * COPIES)),
    });
    benchmark.run();
  });
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { ...COMMON_OPTIONS, time: { type: "string", default: "0.3" } },
  });
  if (values.help) return console.log(USAGE);
  const seconds = positiveNumber("time", values.time);
  const rows: Row[] = chooseNames(Object.keys(OPERATIONS), positionals).map((name) => ({ name, times: {} }));
  const peers = choosePeers(values.peers);

  // Peers take turns at each operation, so that a change in the machine's load falls on all of them.
  const workers = peers.map((peer) => new Worker(peer));
  for (const row of rows) {
    for (const [index, peer] of peers.entries()) {
      try {
        row.times[peer.name] = await nanoseconds(workers[index], row.name, seconds);
      } catch (error) {
        fail(`${row.name} failed on ${peer.name}: ${(error as Error).message}`);
        workers[index] = new Worker(peer);
      }
    }
  }
  for (const worker of workers) worker.close();

  const peerNames = peers.map((peer) => peer.name);
  console.log(formatTable("operation, ns", rows, peerNames));
  writeJson(values.json, { peers: peerNames, comparisons: compare(rows, peerNames), operations: rows });
}

await runCommand(main);
