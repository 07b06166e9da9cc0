import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { inject } from "vitest";
import { findProgram } from "../../tools/web/browsers.ts";

/** A project with the packed package installed. */
export const PROJECT: string = inject("project");
export const COMMAND = join(PROJECT, "node_modules/.bin/krait");

/** A program that is not installed has its tests skipped, except in CI. */
export const lacks = (name) => !findProgram(name) && !process.env.KRAIT_REQUIRE_ALL;

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(PROJECT, folder, name)), { recursive: true });
    writeFileSync(join(PROJECT, folder, name), text);
  }
  return join(PROJECT, folder);
}

export function execute(program: string, args: string[], cwd = PROJECT, env = {}) {
  return new Promise<{ stdout: string; stderr: string; status: number | null }>((resolve) => {
    const options = { cwd, env: { ...process.env, ...env }, timeout: 100_000 };
    const child = execFile(program, args, options, (_, stdout, stderr) =>
      resolve({ stdout, stderr, status: child.exitCode }),
    );
  });
}
