// How soon runaway scripts stop, and what having limits costs. Usage: npm run bench:limits -- [stops | cost] [NAME]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Limits } from "../host/index.ts";
import { ENDLESS, GREEDY, NEXT_SCRIPT, NEXT_VALUE } from "./runaways.ts";

const TIMEOUT_MS = 300;
const MEMORY_CAP = 64 << 20;
const LATEST_MS = 50;
const ROUNDS = 7;
const NO_LIMITS = { timeoutMs: Infinity, maxMemoryBytes: Infinity, maxOutputBytes: Infinity };
const ALL_LIMITS = { timeoutMs: 60_000, maxSteps: 1e15, maxMemoryBytes: 512 << 20, maxRecursionDepth: 1000 };

const { values, positionals } = parseArgs({ allowPositionals: true, options: { build: { type: "string" } } });
const [part, only = ""] = positionals;
const entry = join(values.build ?? join(import.meta.dirname, "../dist"), "index.mjs");
const { createPython, LimitError } = (await import(entry)) as typeof import("../host/index.ts");

/** Gives the kind of limit that stopped the script, or else what went wrong, and when. */
async function stop(source: string, limits: Limits): Promise<[outcome: string, milliseconds: number]> {
  const py = await createPython({ stdout() {}, stderr() {} });
  // The limit is to fall in the runaway part.
  await py.run(source.match(/^import (?!spin).*/gm)?.join("\n") ?? "");
  const began = performance.now();
  const error = await py.run(source, { limits }).then(
    () => "it ended",
    (reason: unknown) => reason,
  );
  const milliseconds = performance.now() - began;
  const next = await py.run(NEXT_SCRIPT, { limits: { ...limits, timeoutMs: 5000 } }).catch(String);
  py.dispose();
  if (next !== NEXT_VALUE) return [`the next script gave ${String(next)}`, milliseconds];
  return [error instanceof LimitError ? error.kind : String(error).split("\n")[0], milliseconds];
}

async function measureStops(): Promise<void> {
  const delays: number[] = [];
  let failures = 0;
  for (const [name, source] of Object.entries(ENDLESS).filter(([name]) => name.includes(only))) {
    const [outcome, milliseconds] = await stop(source, { timeoutMs: TIMEOUT_MS });
    const delay = milliseconds - TIMEOUT_MS;
    const isGood = outcome === "time" && delay <= LATEST_MS;
    delays.push(delay);
    failures += Number(!isGood);
    console.log(`${name.padEnd(40)}${delay.toFixed(1).padStart(8)} ms late  ${isGood ? "" : `FAILED (${outcome})`}`);
  }
  for (const [name, source] of Object.entries(GREEDY).filter(([name]) => name.includes(only))) {
    const [outcome, milliseconds] = await stop(source, { timeoutMs: 20_000, maxMemoryBytes: MEMORY_CAP });
    failures += Number(outcome !== "memory");
    const verdict = outcome === "memory" ? "" : `FAILED (${outcome})`;
    console.log(`${name.padEnd(40)}${milliseconds.toFixed(0).padStart(8)} ms to fill its cap  ${verdict}`);
  }
  delays.sort((a, b) => a - b);
  const [median, worst] = [delays[delays.length >> 1], delays.at(-1)].map((delay) => delay?.toFixed(1));
  console.log(`\nmedian ${median} ms late, worst ${worst}; ${failures} failed\n`);
  if (failures) process.exitCode = 1;
}

/** Calls with every limit and with none take turns in one interpreter, and the quickest of each counts. */
async function measureCost(jit: boolean): Promise<void> {
  const folder = join(import.meta.dirname, "programs");
  const ratios: number[] = [];
  for (const name of readdirSync(folder).filter((each) => each.endsWith(".py") && each.includes(only))) {
    const py = await createPython({ jit, limits: NO_LIMITS });
    py.runSync(readFileSync(join(folder, name), "utf8") + "\nmain()\nNone");
    const best = [Infinity, Infinity];
    for (let round = 0; round < 2 * ROUNDS; round++) {
      const began = process.cpuUsage();
      py.runSync("main()\nNone", { limits: round % 2 ? ALL_LIMITS : NO_LIMITS });
      const { user, system } = process.cpuUsage(began);
      best[round % 2] = Math.min(best[round % 2], user + system);
    }
    py.dispose();
    ratios.push(best[1] / best[0]);
  }
  const mean = Math.exp(ratios.reduce((total, ratio) => total + Math.log(ratio), 0) / ratios.length);
  const percent = (ratio: number): string => `${((ratio - 1) * 100).toFixed(1)}%`;
  console.log(`limits cost ${percent(mean)} over ${ratios.length} programs, ${jit ? "with" : "without"} the JIT`);
}

if (part !== "cost") await measureStops();
if (part !== "stops") for (const jit of [true, false]) await measureCost(jit);
