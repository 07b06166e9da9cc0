// What the two benchmark commands share: their options, their choice of cases and their failure.
import { writeFileSync } from "node:fs";

export const COMMON_OPTIONS = {
  peers: { type: "string" },
  json: { type: "string" },
  help: { type: "boolean", short: "h" },
} as const;

export const COMMON_USAGE = `  --peers LIST   some of krait,no-jit,cpython,pypy,pyodide; the first is compared with the rest (default: all installed)
  --json FILE    also write the measurements to FILE
CPython is python3.14 on PATH or $KRAIT_CPYTHON; PyPy is pypy3 or $KRAIT_PYPY.`;

/** The names that contain one of `patterns`, or all of them when there is none. */
export function chooseNames(names: string[], patterns: string[]): string[] {
  const unmatched = patterns.find((pattern) => !names.some((name) => name.includes(pattern)));
  if (unmatched !== undefined) throw new Error(`nothing matches "${unmatched}"; choose from ${names.join(", ")}`);
  return names.filter((name) => patterns.length === 0 || patterns.some((pattern) => name.includes(pattern)));
}

export function positiveNumber(option: string, text: string): number {
  const value = Number(text);
  if (!(value > 0 && Number.isFinite(value))) throw new Error(`--${option} needs a positive number, not "${text}"`);
  return value;
}

export function writeJson(path: string | undefined, data: unknown): void {
  if (path) writeFileSync(path, `${JSON.stringify(data, null, 2)}\n`);
}

export async function runCommand(main: () => void | Promise<void>): Promise<void> {
  try {
    await main();
  } catch (error) {
    fail((error as Error).message);
  }
}

export function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}
