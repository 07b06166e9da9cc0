import { spawnSync } from "node:child_process";
import { parseArgs } from "node:util";
import { COMMON_OPTIONS, COMMON_USAGE, chooseNames, fail, positiveNumber, runCommand, writeJson } from "./command.ts";
import { BENCH_FOLDER, choosePeers, type Peer } from "./peers.ts";
import { compare, formatTable, type Row } from "./report.ts";
import { isRichInObjects, type Program, programsOf, SUITES } from "./suites.ts";

const USAGE = `Usage: npm run bench -- [options] [part of a program's name...]
Runs each program in a fresh process per peer. Start-up, compiling and imports are not timed.
  --suite NAME   one of ${SUITES.join(", ")} (default: all but library)
  --runs N       calls after the first; the fastest is the warm time (default: 5)
  --timeout S    seconds allowed to each process (default: 120)
${COMMON_USAGE}`;

interface Measurement {
  milliseconds: number[];
  result: string;
}

function measure(peer: Peer, program: string, calls: number, timeoutMs: number): Measurement {
  const child = spawnSync(peer.command, [...peer.args, "driver.py", `${program}.py`, String(calls)], {
    cwd: BENCH_FOLDER,
    encoding: "utf8",
    timeout: timeoutMs,
    killSignal: "SIGKILL",
  });
  if (child.error) throw child.error;
  if (child.status !== 0) throw new Error(`ended with ${child.signal ?? child.status}\n${child.stderr.trimEnd()}`);
  const lines = [...child.stdout.matchAll(/^(\d\S*) (.*)$/gm)];
  if (lines.length !== calls) throw new Error(`reported ${lines.length} of ${calls} calls`);
  const results = new Set(lines.map((line) => line[2]));
  if (results.size > 1) throw new Error(`the result changed between calls: ${[...results].join(", ")}`);
  return { milliseconds: lines.map((line) => Number(line[1]) * 1000), result: lines[0][2] };
}

/** The peers' measurements, or none if their results differ: the time of a wrong answer means nothing. */
function measureAll(peers: Peer[], program: string, calls: number, timeoutMs: number): Record<string, Measurement> {
  const measurements: Record<string, Measurement> = {};
  for (const peer of peers) {
    try {
      measurements[peer.name] = measure(peer, program, calls, timeoutMs);
    } catch (error) {
      // The PyPy that is to be had is Python 3.9, which has no `match`, no unions of types and no `pairwise`.
      if (peer.name === "pypy" && /SyntaxError|TypeError|ImportError/.test((error as Error).message)) continue;
      // Pyodide nests the engine's calls where Python recurses through a native.
      if (peer.name === "pyodide" && /Maximum call stack size/.test((error as Error).message)) continue;
      fail(`${program} failed on ${peer.name}: ${(error as Error).message}`);
    }
  }
  if (new Set(Object.values(measurements).map(({ result }) => result)).size <= 1) return measurements;
  const results = Object.entries(measurements).map(([peer, { result }]) => `\n  ${peer}: ${result}`);
  fail(`${program}: the results differ${results.join("")}`);
  return {};
}

function main(): void {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      ...COMMON_OPTIONS,
      suite: { type: "string" },
      runs: { type: "string", default: "5" },
      timeout: { type: "string", default: "120" },
    },
  });
  if (values.help) return console.log(USAGE);
  const calls = 1 + Math.ceil(positiveNumber("runs", values.runs));
  const timeoutMs = Math.ceil(positiveNumber("timeout", values.timeout) * 1000);
  const all = programsOf(values.suite);
  const names = chooseNames(
    all.map(({ name }) => name),
    positionals,
  );
  const chosen = all.filter(({ name }) => names.includes(name));
  const peers = choosePeers(values.peers);

  const programs = chosen.map(({ name, suite }, index) => {
    if (process.stderr.isTTY) console.error(`${index + 1}/${names.length} ${name}`);
    return { name, measurements: measureAll(peers, `${suite}/${name}`, calls, timeoutMs) };
  });
  const rows = (pick: (milliseconds: number[]) => number): Row[] =>
    programs.map(({ name, measurements }) => ({
      name,
      times: Object.fromEntries(Object.entries(measurements).map(([peer, run]) => [peer, pick(run.milliseconds)])),
    }));
  const first = rows((milliseconds) => milliseconds[0]);
  const warm = rows((milliseconds) => Math.min(...milliseconds.slice(1)));
  const peerNames = peers.map((peer) => peer.name);
  console.log(formatTable("first call, ms", first, peerNames));
  console.log(formatTable("warm, ms", warm, peerNames));
  const groups = new Map(SUITES.map((suite) => [suite, (program: Program) => program.suite === suite]));
  for (const [title, belongs] of chosen.length === all.length && !values.suite
    ? groups.set("rich in objects", isRichInObjects)
    : []) {
    const means = (timed: Row[]): string[] =>
      compare(
        timed.filter((_, index) => belongs(chosen[index])),
        peerNames,
      ).map(({ peer, geometricMean, worst }) => `${geometricMean.toFixed(2)} (${worst.ratio.toFixed(2)}) of ${peer}`);
    if (chosen.some(belongs)) console.log(`${title}: warm ${means(warm).join(", ")}; first ${means(first).join(", ")}`);
  }
  writeJson(values.json, {
    peers: peerNames,
    first: compare(first, peerNames),
    warm: compare(warm, peerNames),
    programs,
  });
}

await runCommand(main);
