import { expect, test } from "vitest";
import { compare, modesFor } from "../tools/fuzz/compare.ts";
import { generateProgram } from "../tools/fuzz/generate.ts";
import { type Program, renderFile } from "../tools/fuzz/program.ts";
import { shrink } from "../tools/fuzz/shrink.ts";
import { commandPath } from "./run-krait.ts";

const programs = [1, 2, 3, 4, 5].map(generateProgram);

test("generated programs behave alike in every mode", { timeout: 120_000 }, () => {
  expect(compare(programs, modesFor(commandPath(), 1, process.env.KRAIT_CPYTHON))).toBeUndefined();
});

test("a seed decides its program", () => {
  expect(generateProgram(1)).toEqual(programs[0]);
  expect(programs[1].body).not.toEqual(programs[0].body);
});

test("different output and a bad exit code are failures", () => {
  const mode = (script: string) => ({ name: script, command: [process.execPath, "-e", script] });
  const reference = mode("console.log(1)");
  expect(compare([], [reference, mode("console.log(2)")])?.symptom).toBe("different output");
  expect(compare([], [reference, mode("console.log(1); process.exitCode = 99")])?.symptom).toBe("exit 99");
});

test("shrinking keeps only what the failure needs", () => {
  const culprit: Program = { seed: 9, body: [["a = 1"], ["if a:", [["b = 2"], ["culprit()"]]]] };
  const fails = (candidate: Program[]) => renderFile(candidate).includes("culprit()");
  expect(shrink([...programs, culprit], 1, fails, 10_000)).toEqual([{ seed: 9, body: [["if a:", [["culprit()"]]]] }]);
});
