// Compares generated programs in the interpreter, in the JIT and, if KRAIT_CPYTHON names it, on CPython.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compare, type Failure, Symptom } from "./compare.ts";
import { generateProgram } from "./generate.ts";
import { type Mode, modeMaker } from "./modes.ts";
import { type Program, renderFile } from "./program.ts";
import { shrink } from "./shrink.ts";

const USAGE = `Usage: npm run fuzz -- [--seed N] [--count N] [--shrink-seconds N] [--ignore-steps] [--build FOLDER] [FILE]
A FILE that an earlier run saved is compared in place of new programs, with the --seed that it names.`;
const PROGRAMS_PER_FILE = 20;
const BUILD = join(import.meta.dirname, "../../build");

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "100" },
    build: { type: "string", default: join(BUILD, "debug") },
    "ignore-steps": { type: "boolean", default: false },
    "shrink-seconds": { type: "string", default: "20" },
    help: { type: "boolean", default: false },
  },
});
if (values.help) {
  console.log(USAGE);
  process.exit();
}

function wholeNumber(option: "seed" | "count" | "shrink-seconds"): number {
  if (!/^\d+$/.test(values[option])) throw new Error(`--${option} takes a whole number, not "${values[option]}"`);
  return Number(values[option]);
}

const describe = ({ mode, detail }: Failure): string => `${mode.name} fails\n${detail.trimEnd()}`;

function shrinkAndSave(programs: Program[], modes: Mode[], failure: Failure): void {
  const needed = [...new Set([modes[0], failure.mode])];
  let latest = failure;
  const fails = (candidate: Program[]) => {
    const found = compare(renderFile(candidate), needed);
    if (found?.mode !== failure.mode || found.symptom !== failure.symptom) return false;
    latest = found;
    return true;
  };
  const smallest = shrink(programs, failure.suspect, fails, wholeNumber("shrink-seconds") * 1000);
  const report = `With --seed ${programs[0].seed}, ${describe(latest)}`;
  const path = join(BUILD, "fuzz", `program-${failure.suspect ?? smallest[0].seed}.py`);
  mkdirSync(join(BUILD, "fuzz"), { recursive: true });
  writeFileSync(path, `${renderFile(smallest)}\n${report.replace(/^/gm, "# ")}\n`);
  console.log(`${path}\n${report}\n`);
}

const modesFor = modeMaker(values.build, process.env.KRAIT_CPYTHON);

function tryNewPrograms(): boolean {
  const end = wholeNumber("seed") + wholeNumber("count");
  let failures = 0;
  for (let first = wholeNumber("seed"); first < end; first += PROGRAMS_PER_FILE) {
    const length = Math.min(PROGRAMS_PER_FILE, end - first);
    const programs = Array.from({ length }, (_, index) => generateProgram(first + index));
    const modes = modesFor(first);
    const failure = compare(renderFile(programs), modes);
    if (!failure || (failure.symptom === Symptom.Steps && values["ignore-steps"])) continue;
    failures++;
    shrinkAndSave(programs, modes, failure);
  }
  console.log(`${values.count} programs, ${failures} failing files`);
  return failures === 0;
}

function tryAgain(path: string): boolean {
  const failure = compare(readFileSync(path, "utf8"), modesFor(wholeNumber("seed")));
  console.log(failure ? describe(failure) : "no difference");
  return !failure;
}

process.exitCode = (positionals.length > 0 ? tryAgain(positionals[0]) : tryNewPrograms()) ? 0 : 1;
