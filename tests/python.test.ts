// Each program under python/ must print the .out file beside it, which comes from CPython 3.14.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { BUILDS, runKrait } from "./run-krait.ts";

const root = join(import.meta.dirname, "python");
const programs = readdirSync(root, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".out"))
  .map((path) => path.slice(0, -".out".length))
  .sort();

describe.concurrent.each(BUILDS)("%s build", (build) => {
  test.each(programs)("%s", { timeout: 120_000 }, async (program) => {
    const { stdout, stderr, status } = await runKrait([join(root, `${program}.py`)], { build });
    expect(stdout, stderr).toBe(readFileSync(join(root, `${program}.out`), "utf8"));
    expect(status, stderr).toBe(0);
  });
});
