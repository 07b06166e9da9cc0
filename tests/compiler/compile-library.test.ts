import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { compiled } from "./compiled.ts";

test("every module of the library compiles and verifies", { timeout: 120_000 }, () => {
  const archive = readFileSync(createRequire(import.meta.url).resolve("pyodide/python_stdlib.zip"));
  const files = Object.entries(unzipSync(archive, { filter: ({ name }) => name.endsWith(".py") }));
  expect(files.length).toBeGreaterThan(500);
  const failures = files.flatMap(([filename, bytes]) => {
    try {
      // Which character a name stands for makes no difference here.
      compiled(strFromU8(bytes), { filename, lookupName: () => 0xfffd });
      return [];
    } catch (error) {
      return [`${filename}: ${String(error)}`];
    }
  });
  expect(failures).toEqual([]);
});
