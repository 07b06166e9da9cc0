import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { temporaryFolder } from "./packages/wheels.ts";
import { commandPath, runKrait } from "./run-krait.ts";

function runSaved(bytes: string, ...args: string[]) {
  const cwd = temporaryFolder();
  writeFileSync(join(cwd, "saved.py"), Buffer.from(bytes, "latin1"));
  return runKrait(args, { cwd, build: "release" });
}

test.each([
  ['#!/bin/krait\r\n# -*- coding: cp1252 -*-\r\nif 1:\r\n\tprint("\x80")', "€\n"],
  ["print(1)\rprint(2)\r", "1\n2\n"],
])("runs %j", async (bytes, stdout) => {
  expect(await runSaved(bytes, "saved.py")).toEqual({ stdout, stderr: "", status: 0 });
});

test.each([
  ['print("\xe9")', ["saved.py"], /'\\xe9' in file .*saved.py on line 1, but no encoding declared/],
  ['print("\xe9")', ["-c", "import saved"], /Non-UTF-8 code starting with '\\xe9' on line 1, but/],
  ["\xff\xfex\0", ["saved.py"], /Non-UTF-8 code starting with '\\xff' in file/],
])("explains why %j cannot be decoded", async (bytes, args, message) => {
  expect((await runSaved(bytes, ...args)).stderr).toMatch(message);
});

test("PYTHONIOENCODING sets the streams' encoding", async () => {
  const result = await runKrait(["-c", "print(len(input()), 'é')"], {
    env: { PYTHONIOENCODING: "ascii:replace" },
    input: "é",
    build: "release",
  });
  expect(result.stdout).toBe("2 ?\n");
});

test("-m cProfile counts calls", async () => {
  const source = "def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)\n[].append(fib(12))";
  const { stdout } = await runSaved(source, "-m", "cProfile", "saved.py");
  expect(stdout).toMatch(/ 465\/1 .* saved.py:1\(fib\)/);
  expect(stdout).toMatch(/ 1 .* {method 'append' of 'list' objects}/);
});

// util-linux's `script` gives the command a terminal.
const hasScript = spawnSync("script", ["--version"], { encoding: "utf8" }).stdout?.includes("util-linux");

test.runIf(hasScript)("the prompt edits, completes, colours and remembers, in a terminal", async () => {
  const home = temporaryFolder();
  writeFileSync(join(home, ".python_history"), "'from' + 'before'\n");
  const command = `exec "${process.execPath}" "${commandPath("release")}" -q`;
  const env = { PATH: process.env.PATH, HOME: home, TERM: "xterm", PAGER: "missing" };
  const child = spawn("script", ["-qefc", command, "/dev/null"], { env });
  onTestFinished(() => void child.kill());
  let screen = "";
  child.stdout.on("data", (data) => (screen += data));
  const shows = (pattern: RegExp) =>
    vi.waitFor(() => expect(stripVTControlCharacters(screen)).toMatch(pattern), 30_000);
  async function type(keys: string, answer: RegExp) {
    screen = "";
    child.stdin.write(keys);
    await shows(answer);
  }

  await shows(/>>> /);
  await type("\x10\r", /'frombefore'[^]*>>> /);
  await type("def doubled(x):\rreturn x * 2\r\rdoub\t21)\r", /42[^]*>>> /);
  expect(screen).toContain("\x1b[1;34mdef");
  await type("half typed", /d$/);
  await type("\x03", /KeyboardInterrupt[^]*>>> /);
  await type("__import__('getpass').getpass()[::-1]\r", /Password: /);
  await type("secx\x7fret\r", /'terces'[^]*>>> /);
  expect(screen).not.toContain("sec");
  await type("help(doubled)\r", /Help on function doubled[^]*>>> /);
  child.stdin.write("\x04");
  expect(await once(child, "exit")).toEqual([0, null]);
  expect(readFileSync(join(home, ".python_history"), "utf8")).toContain("doubled(21)\n");
});
