// Compares generated programs in the interpreter, in the JIT and, if KRAIT_CPYTHON names it, on CPython.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compare, type Failure, type Mode, modesFor } from "./compare.ts";
import { generateProgram } from "./generate.ts";
import { type Program, renderFile } from "./program.ts";
import { shrink } from "./shrink.ts";

const PROGRAMS_PER_FILE = 25;
const BUILD = join(import.meta.dirname, "../../build");

const { values } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "100" },
    command: { type: "string", default: join(BUILD, "debug/krait.js") },
    "shrink-seconds": { type: "string", default: "60" },
  },
});

function wholeNumber(option: "seed" | "count" | "shrink-seconds"): number {
  if (!/^\d+$/.test(values[option])) throw new Error(`--${option} takes a whole number, not "${values[option]}"`);
  return Number(values[option]);
}

function shrinkAndSave(programs: Program[], modes: Mode[], failure: Failure): void {
  const needed = failure.symptom === "different output" ? [modes[0], failure.mode] : [failure.mode];
  let latest = failure;
  const fails = (candidate: Program[]) => {
    const found = compare(candidate, needed);
    if (found?.mode !== failure.mode || found.symptom !== failure.symptom) return false;
    latest = found;
    return true;
  };
  const smallest = shrink(programs, failure.suspect, fails, wholeNumber("shrink-seconds") * 1000);
  const report = `${failure.mode.name}: ${failure.symptom}\n${latest.detail.trimEnd()}`;
  const path = join(BUILD, "fuzz", `program-${smallest[0].seed}.py`);
  mkdirSync(join(BUILD, "fuzz"), { recursive: true });
  writeFileSync(path, `${report.replace(/^/gm, "# ")}\n${renderFile(smallest)}`);
  console.log(`${path}\n${report}\n`);
}

const end = wholeNumber("seed") + wholeNumber("count");
let failures = 0;
for (let first = wholeNumber("seed"); first < end; first += PROGRAMS_PER_FILE) {
  const length = Math.min(PROGRAMS_PER_FILE, end - first);
  const programs = Array.from({ length }, (_, index) => generateProgram(first + index));
  // A failure seed of 0 would turn the failing of guards off.
  const modes = modesFor(values.command, first || 1, process.env.KRAIT_CPYTHON);
  const failure = compare(programs, modes);
  if (!failure) continue;
  failures++;
  shrinkAndSave(programs, modes, failure);
}
console.log(`${values.count} programs, ${failures} failing files`);
process.exitCode = failures > 0 ? 1 : 0;
