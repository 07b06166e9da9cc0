import { parseArgs } from "node:util";
import { COMMON_OPTIONS, COMMON_USAGE, chooseNames, fail, positiveNumber, runCommand, writeJson } from "./command.ts";
import { MODULE_GROUPS } from "./methods/modules.ts";
import { PRELUDE, TYPE_GROUPS, type Group } from "./methods/types.ts";
import { choosePeers } from "./peers.ts";
import { compare, formatTable, type Row } from "./report.ts";
import { Worker } from "./worker.ts";

const USAGE = `Usage: npm run bench:methods -- [options] [part of a row's name...]
Times the methods of the built-in types and the functions of native modules, at three sizes. The worst come first.
  --time S       seconds to sample each row on each peer (default: 0.01)
  --runs N       go through the table N times, and keep each peer's best for each row (default: 3)
${COMMON_USAGE}
Here the default peers are no-jit and cpython, since a JIT may remove a call.`;

/** Small, usual and tenfold. */
const SIZES = [4, 200, 2000];
/** A ratio that falls by more than this between the last two sizes suggests a worse order of growth. */
const GROWTH_TOLERANCE = 3;

interface Case extends Row {
  setup: string;
  statement: string;
  size: number;
}

function statementsOf(group: Group): string[] {
  return group.statements.trim().split(/\s*(?:\n| {3})\s*/);
}

function casesOf(title: string, group: Group): Case[] {
  const sizes = /(?<!\\)\bn\b/.test(group.setup) ? SIZES : [0];
  return sizes.flatMap((size) =>
    statementsOf(group).map((statement) => ({
      name: `${title}: ${statement}${size ? ` [${size}]` : ""}`,
      times: {},
      setup: `n = ${size}\n${PRELUDE}\n${group.setup.replace(/^ +/gm, "")}`,
      statement,
      size,
    })),
  );
}

/** Asks a peer for each type's methods, so that none can be left out of the table. */
async function checkCoverage(worker: Worker): Promise<void> {
  for (const [title, group] of Object.entries(TYPE_GROUPS)) {
    if (title.includes(" ")) continue;
    const names = await worker.run(`print(*(m for m in dir(${title}) if callable(getattr(${title}, m))), end="")`);
    const missing = names.split(" ").filter((name) => name[0] !== "_" && !group.statements.includes(`.${name}(`));
    if (missing.length) fail(`no row times these methods of ${title}: ${missing.join(", ")}`);
  }
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { ...COMMON_OPTIONS, time: { type: "string", default: "0.01" }, runs: { type: "string", default: "3" } },
  });
  if (values.help) return console.log(USAGE);
  const seconds = positiveNumber("time", values.time);
  const all = Object.entries({ ...TYPE_GROUPS, ...MODULE_GROUPS }).flatMap(([title, group]) => casesOf(title, group));
  const names = all.map(({ name }) => name);
  const chosen = new Set(chooseNames(names, positionals));
  const rows = all.filter(({ name }) => chosen.has(name));
  const peers = choosePeers(values.peers ?? "no-jit,cpython");
  const workers = peers.map((peer) => new Worker(peer));
  await checkCoverage(workers[0]);

  const prepared = peers.map(() => "");
  // A busy moment on the machine outlasts one row's samples, so its runs are far apart.
  for (const row of Array.from({ length: positiveNumber("runs", values.runs) }, () => rows).flat()) {
    for (const [index, peer] of peers.entries()) {
      try {
        if (prepared[index] !== row.setup) {
          await workers[index].run(`import timing; scope = {}; exec(${JSON.stringify(row.setup)}, scope)`);
        }
        prepared[index] = row.setup;
        const call = `timing.nanoseconds(scope, ${JSON.stringify(row.statement)}, ${seconds})`;
        const time = Number(await workers[index].run(`print(${call}, end="")`));
        row.times[peer.name] = Math.min(row.times[peer.name] ?? Infinity, time);
      } catch (error) {
        fail(`${row.name} failed on ${peer.name}: ${(error as Error).message}`);
        workers[index] = new Worker(peer);
        prepared[index] = "";
      }
    }
  }
  for (const worker of workers) worker.close();

  const peerNames = peers.map((peer) => peer.name);
  const ratio = (row: Row) => row.times[peerNames[1]] / row.times[peerNames[0]];
  const worstFirst = rows.toSorted((a, b) => (ratio(a) || 0) - (ratio(b) || 0));
  console.log(formatTable("statement [size], ns", worstFirst, peerNames));
  console.log(`${rows.filter((row) => ratio(row) < 0.4).length} of ${rows.length} rows are under 0.4`);
  for (const row of rows.filter(({ size }) => size === SIZES[2])) {
    const usual = rows.find(({ name }) => name === row.name.replace(/\d+\]$/, `${SIZES[1]}]`));
    if (usual && ratio(row) < 1 && ratio(usual) > ratio(row) * GROWTH_TOLERANCE) {
      console.log(`grows faster than on ${peerNames[1]}: ${row.name}`);
    }
  }
  const measurements = rows.map(({ name, times }) => ({ name, times }));
  writeJson(values.json, { peers: peerNames, comparisons: compare(rows, peerNames), rows: measurements });
}

await runCommand(main);
