import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { compare } from "../../bench/report.ts";

test("compares the first peer with the others over the cases that both finished", () => {
  const rows = [
    { name: "fast", times: { a: 1, b: 8 } },
    { name: "slow", times: { a: 2, b: 1 } },
    { name: "failed", times: { b: 1 } },
  ];
  expect(compare(rows, ["a", "b", "c"])).toEqual([
    { peer: "b", cases: 2, geometricMean: expect.closeTo(2), worst: { name: "slow", ratio: 0.5 } },
  ]);
});

/** Runs one benchmark on two stand-ins for Python, each a shell script. */
function bench(cpython: string, pypy: string, command = ["bench/run.ts", "lisp"]) {
  const folder = mkdtempSync(join(tmpdir(), "krait-bench-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const env = { ...process.env, KRAIT_CPYTHON: join(folder, "cpython"), KRAIT_PYPY: join(folder, "pypy") };
  writeFileSync(env.KRAIT_CPYTHON, `#!/bin/sh\n${cpython}\n`, { mode: 0o755 });
  writeFileSync(env.KRAIT_PYPY, `#!/bin/sh\n${pypy}\n`, { mode: 0o755 });
  const args = ["--import", "tsx", ...command, "--peers", "cpython,pypy", "--runs", "1"];
  return spawnSync(process.execPath, args, { env, encoding: "utf8" });
}

describe.skipIf(process.platform === "win32")("the benchmark command", { timeout: 60_000 }, () => {
  const steady = "echo 0.2 same; echo 0.2 same";

  test("reports first-call and warm ratios", () => {
    const { status, stdout } = bench(steady, "echo 0.4 same; echo 0.05 same");
    expect(stdout.match(/runs at \S+/g)).toEqual(["runs at 2.00", "runs at 0.25"]);
    expect(status).toBe(0);
  });

  test.each([
    ["echo 0.1 other; echo 0.1 other", "the results differ"],
    ["echo 0.1 same; echo 0.1 other", "the result changed between calls"],
    ["echo 0.1 same", "reported 1 of 2 calls"],
    ["exit 3", "ended with 3"],
  ])("fails on a peer that does `%s`", (script, message) => {
    const { status, stdout, stderr } = bench(steady, script);
    expect(stderr).toContain(message);
    expect(stdout).not.toContain("runs at");
    expect(status).toBe(1);
  });
});

describe.skipIf(process.platform === "win32")("the benchmark of packages", { timeout: 60_000 }, () => {
  const args = ["bench/packages.ts", "--site", ".", "yaml"];

  test("times peers that print the same", () => {
    expect(bench("echo 1", "echo 1", args)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("yaml_manifests"),
    });
  });

  test("fails if they do not", () => {
    expect(bench("echo 1", "echo 2", args)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("does not print"),
    });
  });
});
