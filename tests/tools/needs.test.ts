import { createPython, run } from "krait";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALWAYS_NEEDED, closureOf, libraryFilesOf } from "../../host/web/imports.ts";

const needs = new Map<string, string[]>(JSON.parse(readFileSync("dist/web/needs.json", "utf8")).needs);
const filesOf = (modules: string[]) => modules.flatMap(libraryFilesOf).filter((file) => needs.has(file));

test("the build knows all that each module of the library imports as it loads", async () => {
  const [loaded, names] = await run("import sys; list(sys.modules), sorted(sys.stdlib_module_names)");
  const atStart = new Set(filesOf(loaded));
  const missed: Record<string, string[]> = {};
  for (const name of names.filter((name) => !/^(_|antigravity|this)/.test(name))) {
    using python = await createPython({ jit: false, stderr() {} });
    const imported = python.runSync(`import sys\ntry: import ${name}\nexcept ImportError: pass\nlist(sys.modules)`);
    const known = closureOf(filesOf([name, ...ALWAYS_NEEDED]), needs, atStart);
    const unknown = filesOf(imported).filter((file) => !known.has(file) && !atStart.has(file));
    if (unknown.length) missed[name] = unknown;
  }
  expect(missed).toEqual({});
});
