// Times the workloads in packages/ as whole processes, and checks that every peer prints the same.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { chooseNames, COMMON_OPTIONS, fail, positiveNumber, runCommand, writeJson } from "./command.ts";
import { BENCH_FOLDER, choosePeers, type Peer } from "./peers.ts";
import { formatTable, type Row } from "./report.ts";

const USAGE = `usage: npm run bench:packages -- --site DIR [options] [name ...]
  --site DIR     the folder that holds the packages; see docs/packages.md
  --runs N       time each workload N times, and keep the best (default: 3)
  --peers LIST   the first is compared with the rest (default: krait,cpython)
  --json FILE    also write the measurements to FILE
CPython is python3.14 on PATH or $KRAIT_CPYTHON.`;

function timeOnce(peer: Peer, name: string, env: NodeJS.ProcessEnv): { milliseconds: number; output: Buffer } {
  const began = performance.now();
  const args = [...peer.args, join("packages", `${name}.py`)];
  const result = spawnSync(peer.command, args, { cwd: BENCH_FOLDER, env, maxBuffer: 1 << 28 });
  if (result.status !== 0) throw new Error(`${name} failed on ${peer.name}: ${String(result.error ?? result.stderr)}`);
  return { milliseconds: performance.now() - began, output: result.stdout };
}

/** The first run of each peer fills its cache of compiled modules, and is not timed. */
function measure(name: string, peers: Peer[], runs: number, env: NodeJS.ProcessEnv): Row {
  const times: Row["times"] = {};
  let expected: Buffer | undefined;
  for (let run = 0; run <= runs; run++) {
    for (const peer of peers) {
      const { milliseconds, output } = timeOnce(peer, name, env);
      if (!output.equals((expected ??= output))) fail(`${name}: ${peer.name} does not print what ${peers[0].name} did`);
      if (run) times[peer.name] = Math.min(times[peer.name] ?? Infinity, milliseconds);
    }
  }
  return { name, times };
}

await runCommand(() => {
  const options = { ...COMMON_OPTIONS, site: { type: "string" }, runs: { type: "string", default: "3" } } as const;
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  if (!values.site) throw new Error(USAGE);
  const peers = choosePeers(values.peers ?? "krait,cpython");
  const runs = positiveNumber("runs", values.runs);
  const all = readdirSync(join(BENCH_FOLDER, "packages")).flatMap((file) => /^(.*)\.py$/.exec(file)?.[1] ?? []);
  const caches = mkdtempSync(join(tmpdir(), "krait-bench-"));
  const env = {
    PATH: process.env.PATH,
    PYTHONPATH: resolve(values.site),
    PYTHONHASHSEED: "0",
    PYTHONUTF8: "1",
    PYTHONPYCACHEPREFIX: caches,
    KRAIT_CACHE: caches,
    PYTEST_DISABLE_PLUGIN_AUTOLOAD: "1",
  };
  try {
    const rows = chooseNames(all, positionals).map((name) => measure(name, peers, runs, env));
    console.log(
      formatTable(
        "whole process, ms",
        rows,
        peers.map((peer) => peer.name),
      ),
    );
    writeJson(values.json, rows);
  } finally {
    rmSync(caches, { recursive: true });
  }
});
