import { execFile } from "node:child_process";
import { join } from "node:path";

const COMMANDS = { release: "../dist/krait.js", debug: "../build/debug/krait.js" };
export const BUILDS = ["release", "debug"] as const;

export interface RunOptions {
  /** The debug build exits with 99 if a reference count is wrong. */
  build?: (typeof BUILDS)[number];
  input?: string | Uint8Array;
  cwd?: string;
  env?: Record<string, string>;
}

export function commandPath(build: RunOptions["build"] = "debug"): string {
  return join(import.meta.dirname, COMMANDS[build]);
}

export function runKrait(args: string[], { build, input = "", cwd, env }: RunOptions = {}) {
  return new Promise<{ stdout: string; stderr: string; status: number | null }>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 1 << 28, timeout: 100_000 };
    const child = execFile(process.execPath, [commandPath(build), ...args], options, (_, stdout, stderr) =>
      resolve({ stdout, stderr, status: child.exitCode }),
    );
    child.stdin?.end(input);
  });
}
