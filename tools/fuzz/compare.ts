import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PROGRAM_MARK, type Program, renderFile } from "./program.ts";

const TIMEOUT_MILLISECONDS = 60_000;

/** One way to run a file. */
export interface Mode {
  name: string;
  command: string[];
}

export interface Failure {
  mode: Mode;
  /** The same for two failures of one kind, so that shrinking does not drift to another fault. */
  symptom: string;
  detail: string;
  /** The program that was running at the first wrong line. */
  suspect?: number;
}

/** The first mode is the reference for the others. */
export function modesFor(krait: string, failureSeed: number, cpython?: string): Mode[] {
  const flags = ["--no-jit", "--jit-eager", `--jit-eager -X jitfail=${failureSeed}`];
  const modes = flags.map((name) => ({ name, command: [process.execPath, krait, ...name.split(" ")] }));
  return cpython ? [...modes, { name: "CPython", command: [cpython, "-X", "utf8"] }] : modes;
}

function lastProgram(lines: string[]): number | undefined {
  const mark = lines.findLast((line) => line.startsWith(PROGRAM_MARK));
  return mark === undefined ? undefined : Number(mark.slice(PROGRAM_MARK.length));
}

function compareFile(path: string, modes: Mode[]): Failure | undefined {
  let expected: string[] | undefined;
  for (const mode of modes) {
    const [executable, ...flags] = mode.command;
    const options = { encoding: "utf8", timeout: TIMEOUT_MILLISECONDS, maxBuffer: 1 << 28 } as const;
    const result = spawnSync(executable, [...flags, path], options);
    if (result.error && !result.signal) throw result.error;
    const lines = result.stdout.split("\n");
    if (result.status !== 0) {
      const symptom = `exit ${result.status ?? result.signal}`;
      return { mode, symptom, detail: result.stderr.slice(0, 1000), suspect: lastProgram(lines) };
    }
    const reference = (expected ??= lines);
    const longer = lines.length > reference.length ? lines : reference;
    const index = longer.findIndex((_, line) => lines[line] !== reference[line]);
    if (index >= 0) {
      const detail = `${modes[0].name}: ${reference[index]}\n${mode.name}: ${lines[index]}`;
      return { mode, symptom: "different output", detail, suspect: lastProgram(lines.slice(0, index)) };
    }
  }
  return undefined;
}

/** Runs the programs as one file in each mode, up to the first mode that fails. */
export function compare(programs: Program[], modes: Mode[]): Failure | undefined {
  const folder = mkdtempSync(join(tmpdir(), "krait-fuzz-"));
  try {
    const path = join(folder, "programs.py");
    writeFileSync(path, renderFile(programs));
    return compareFile(path, modes);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
