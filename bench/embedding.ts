import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { chooseNames, positiveNumber, runCommand, writeJson } from "./command.ts";
import { BENCH_FOLDER } from "./peers.ts";
import { compare, formatTable, type Row } from "./report.ts";

const USAGE = `Usage: npm run bench:embedding -- [options] [start|calls|records|interpreters|snapshot|memory...]
Measures the library, beside Pyodide where that can do the same. Each figure is the median of several processes.
  --runs N       how many (default: 5)
  --json FILE    also write the measurements to FILE`;

const PEERS = ["krait", "pyodide"];
/** The groups of embedding-probe.js, and whether Pyodide takes part. */
const GROUPS: Record<string, boolean> = {
  start: true,
  calls: true,
  records: true,
  interpreters: false,
  snapshot: false,
  memory: false,
};

function probe(peer: string, group: string): Record<string, number> {
  const args = ["--expose-gc", join(BENCH_FOLDER, "embedding-probe.js"), peer, group];
  // V8 refuses saved code under other flags than it was made with, so a start is timed with none.
  const output = execFileSync(process.execPath, args.slice(group === "start" ? 1 : 0), { encoding: "utf8" });
  return JSON.parse(output) as Record<string, number>;
}

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1];

function measure(group: string, runs: number): Row[] {
  const peers = GROUPS[group] ? PEERS : PEERS.slice(0, 1);
  // Peers take turns, so that a change in the machine's load falls on both.
  const rounds = Array.from({ length: group === "memory" ? 1 : runs }, () => peers.map((peer) => probe(peer, group)));
  return Object.keys(rounds[0][0]).map((name) => ({
    name,
    times: Object.fromEntries(peers.map((peer, index) => [peer, median(rounds.map((round) => round[index][name]))])),
  }));
}

await runCommand(() => {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      runs: { type: "string", default: "5" },
      json: { type: "string" },
      help: { type: "boolean", short: "h" },
    },
  });
  if (values.help) return console.log(USAGE);
  const runs = positiveNumber("runs", values.runs);
  const rows = chooseNames(Object.keys(GROUPS), positionals).flatMap((group) => measure(group, runs));
  console.log(formatTable("", rows, PEERS));
  writeJson(values.json, { peers: PEERS, comparisons: compare(rows, PEERS), measurements: rows });
});
