// Each program under python/ must print the .out file beside it, which comes from CPython 3.14.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runKrait, type RunOptions } from "./run-krait.ts";

/** The programs that are about the language. Compiling all of the library that the others use would take minutes. */
const COMPILED = /^(jit|language|match|object-model|runtime)\b/;

const root = join(import.meta.dirname, "python");
const programs = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".out"))
  .map((path) => path.slice(0, -".out".length))
  .sort();

const MODES: [string, RunOptions["build"], string[], string[]][] = [
  ["release build", "release", [], programs],
  ["debug build", "debug", [], programs],
  ["debug build, compiling everything", "debug", ["--jit-eager"], programs.filter((each) => COMPILED.test(each))],
];

describe.concurrent.each(MODES)("%s", (_, build, flags, chosen) => {
  test.each(chosen)("%s", { timeout: 120_000 }, async (program) => {
    const { stdout, stderr, status } = await runKrait([...flags, join(root, `${program}.py`)], { build });
    expect(stdout, stderr).toBe(readFileSync(join(root, `${program}.out`), "utf8"));
    expect(status, stderr).toBe(0);
  });
});
