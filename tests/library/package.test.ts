import { transformSync } from "esbuild";
import * as krait from "krait";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import typescript from "typescript";
import { expect, test } from "vitest";

const ROOT = join(import.meta.dirname, "../..");
const examples = [...readFileSync(join(ROOT, "docs/embedding.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms)].map(
  ([, code]) => code,
);

function outputOf(source: string): string {
  const { code } = transformSync(source, { target: "node20", format: "esm" });
  return execFileSync(process.execPath, ["--input-type=module", "-e", code], { cwd: ROOT, encoding: "utf8", env: {} });
}

test.for(examples)("example %# of docs/embedding.md prints what its comments say", (example) => {
  const expected = [...example.matchAll(/console\.log.*; \/\/ (.*\n)/g)].map(([, line]) => line);
  expect(expected).not.toEqual([]);
  expect(outputOf(example)).toBe(expected.join(""));
});

test("output goes to the console unless told otherwise", () => {
  expect(outputOf(`import { run } from "krait"; await run("print('a', end=''); print('b')");`)).toBe("ab\n");
});

test("require gives the same as import", () => {
  expect({ ...createRequire(import.meta.url)("krait") }).toEqual({ ...krait });
});

test("the types accept right uses and refuse wrong ones", () => {
  const path = join(ROOT, "build/use-of-types.mts");
  mkdirSync(join(ROOT, "build"), { recursive: true });
  writeFileSync(
    path,
    `import { createPython, LimitError, PythonError, run, type Limits, type Python } from "krait";
    const limits: Limits = { timeoutMs: 1 };
    using py: Python = await createPython({ limits, stdin: async () => null, modules: { a: { f: (x: number) => x } } });
    const sum: number = (await py.call("f", 1)) + py.callSync<number>({ name: "f", kwargs: { sum: 1 } });
    const describe = (error: PythonError | LimitError) => (error instanceof LimitError ? error.kind : error.frames[sum].line);
    // @ts-expect-error
    await run("1", { limits: { timeout: 1 }, inputs: { describe } });
    // @ts-expect-error
    py.fork({ snapshot: py.snapshot() });`,
  );
  const { ModuleKind, ScriptTarget } = typescript;
  const options = {
    strict: true,
    module: ModuleKind.NodeNext,
    target: ScriptTarget.ES2022,
    types: [],
    skipDefaultLibCheck: true,
  };
  const faults = typescript.getPreEmitDiagnostics(typescript.createProgram([path], options));
  expect(faults.map(({ messageText }) => typescript.flattenDiagnosticMessageText(messageText, "\n"))).toEqual([]);
});
