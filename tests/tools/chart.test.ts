import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compare } from "../../bench/report.ts";

test("the chart gives each peer's speed over CPython's, fastest first", () => {
  const peers = ["krait", "cpython", "pyodide"];
  const comparisons = (krait) => compare([{ name: "only", times: { krait, cpython: 100, pyodide: 400 } }], peers);
  mkdirSync("build", { recursive: true });
  writeFileSync("build/chart.json", JSON.stringify({ peers, first: comparisons(50), warm: comparisons(20) }));
  execFileSync(process.execPath, ["--import", "tsx", "tools/chart.ts", "build/chart.json", "build/chart.svg"]);
  const labels = [...readFileSync("build/chart.svg", "utf8").matchAll(/>([^<>]+)<\/text>/g)].map(([, text]) => text);
  expect(labels.slice(2)).toEqual([
    ...["Krait", "5.00×", "2.00× first call"],
    ...["CPython 3.14", "1.00×", "1.00× first call"],
    ...["Pyodide", "0.25×", "0.25× first call"],
  ]);
});
