import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { ENDLESS, GREEDY } from "../bench/runaways.ts";
import { runKrait } from "./run-krait.ts";

function project(main: string): string {
  const cwd = mkdtempSync(join(tmpdir(), "krait sandbox "));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  for (const folder of ["app", "out:put"]) mkdirSync(join(cwd, folder));
  writeFileSync(join(cwd, "app/main.py"), main);
  writeFileSync(join(cwd, "app/helper.py"), "value = 7");
  return cwd;
}

test("--sandbox gives the script its own source, its arguments and its input, and nothing else", async () => {
  const cwd = project("import os, sys\nprint(sorted(os.listdir()), dict(os.environ), sys.argv, sys.path, input())");
  const env = { PYTHONPATH: cwd };
  expect(await runKrait(["--sandbox", "app/main.py", "x"], { cwd, env, input: "line\n" })).toEqual({
    stdout: "['dev', 'main.py', 'tmp'] {} ['/main.py', 'x'] ['/', '/lib/python3.14'] line\n",
    stderr: "",
    status: 0,
  });
});

test("--sandbox keeps what is written in memory, and the streams' own files out of reach", async () => {
  const cwd = project("import os\nopen('made', 'w').write('x')\nprint(open('made').read())\nos.chmod(1, 0)");
  const { stdout, stderr } = await runKrait(["--sandbox", "app/main.py"], { cwd });
  expect([stdout, readdirSync(cwd).sort()]).toEqual(["x\n", ["app", "out:put"]]);
  expect(stderr).toContain("Read-only file system");
});

test("--mount implies the sandbox, runs a script where it lies, and writes only with :rw", async () => {
  const cwd = project("import helper\nopen('/out/a', 'w').write(f'{helper.value} {__file__}')\nopen('/app/b', 'w')");
  const { stderr, status } = await runKrait(["--mount", "app:/app", "--mount=out:put:/out:rw", "app/main.py"], { cwd });
  expect([status, readFileSync(join(cwd, "out:put/a"), "utf8")]).toEqual([1, "7 /app/main.py"]);
  expect(stderr).toContain("Read-only file system: '/app/b'");
});

const BUFFERED = { PYTHONUNBUFFERED: "" };

test.each(["a finally block", "a sleep", "a lock", "threads", "a backtracking pattern"])(
  "--timeout stops %s",
  async (name) => {
    const source = `import atexit; atexit.register(print, 'at exit'); print('before')\n${ENDLESS[name]}`;
    // On a busy machine the limit can come before the script has begun, which shows nothing.
    for (let seconds = 0.5; ; seconds *= 4) {
      const { stdout, ...ending } = await runKrait(["--timeout", String(seconds), "-c", source], { env: BUFFERED });
      expect(ending).toEqual({ stderr: `krait: time limit of ${seconds * 1000} ms exceeded\n`, status: 124 });
      if (stdout) return expect(stdout).toBe("before\n");
    }
  },
);

test("a limit loses none of what was printed, however much the streams hold", async () => {
  const source = "for line in range(20_000): print(line)\nkept = []\nwhile True: kept.append([])";
  const { stdout, status } = await runKrait(["--max-memory", "8M", "-c", source], { env: BUFFERED });
  expect([status, stdout]).toEqual([137, Array.from({ length: 20_000 }, (_, line) => `${line}\n`).join("")]);
});

test.each(["a loop that catches MemoryError", "a file", "deep recursion"])("--max-memory stops %s", async (name) => {
  expect(await runKrait(["--sandbox", "--max-memory", "8M", "-c", GREEDY[name]])).toEqual({
    stdout: "",
    stderr: "krait: memory limit of 8388608 bytes exceeded\n",
    status: 137,
  });
});

test("a script within its limits ends as usual", async () => {
  const args = ["--sandbox", "--timeout=60", "--max-memory=0.5GiB", "-c", "print(len(bytes(10**8))); exit(3)"];
  expect(await runKrait(args)).toEqual({ stdout: "100000000\n", stderr: "", status: 3 });
});

test.each([
  [["--timeout", "soon"], "--timeout needs a positive number"],
  [["--max-memory", "64Q"], "--max-memory needs a size"],
  [["--mount", "app"], "--mount needs HOST:GUEST"],
  [["--mount", "app:/app:wr"], "--mount needs HOST:GUEST"],
  [["--mount", "no such folder:/app"], 'cannot mount "no such folder": No such file'],
  [["--timeout"], "Argument expected"],
])("%j is refused", async (args, message) => {
  const { stderr, status } = await runKrait(args);
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});
