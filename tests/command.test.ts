import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { strToU8, unzipSync, zipSync } from "fflate";
import { afterAll, expect, test, vi } from "vitest";
import { commandPath, runKrait } from "./run-krait.ts";

vi.setConfig({ testTimeout: 60_000 });
const root = realpathSync(mkdtempSync(join(tmpdir(), "krait command ")));
afterAll(() => rmSync(root, { recursive: true }));

function folderWith(files: Record<string, string | Uint8Array>): string {
  const folder = mkdtempSync(join(root, "é "));
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

const printed = (stdout: string, status = 0) => ({ stdout, stderr: "", status });
const SHOW_START = "import sys; print(__name__, sys.argv, repr(sys.path[0]))";

test("runs a script as people save it, with its arguments and its neighbours", async () => {
  const cwd = folderWith({ "app/main.py": `\ufeffimport helper\r\n${SHOW_START}\r\n`, "app/helper.py": "print('é')" });
  const result = await runKrait(["--no-jit", "--jit-eager", "app/main.py", "-c", "two words"], { cwd });
  expect(result).toEqual(printed(`é\n__main__ ['app/main.py', '-c', 'two words'] '${cwd}/app'\n`));
  expect(readdirSync(join(cwd, "app"))).toEqual(["helper.py", "main.py"]);
});

test("runs a command, piped input, a module and a folder", async () => {
  const cwd = folderWith({ "tool/__init__.py": "", "tool/__main__.py": SHOW_START });
  expect(await runKrait(["-uc", SHOW_START, "x"])).toEqual(printed("__main__ ['-c', 'x'] ''\n"));
  expect(await runKrait([], { input: SHOW_START })).toEqual(printed("__main__ [''] ''\n"));
  expect(await runKrait(["-", "x"], { input: SHOW_START })).toEqual(printed("__main__ ['-', 'x'] ''\n"));
  const main = `${cwd}/tool/__main__.py`;
  expect(await runKrait(["-m", "tool", "x"], { cwd })).toEqual(printed(`__main__ ['${main}', 'x'] '${cwd}'\n`));
  expect(await runKrait(["tool"], { cwd })).toEqual(printed(`__main__ ['tool'] '${cwd}/tool'\n`));
});

test("runs a zip archive", async () => {
  const cwd = folderWith({ "app.zip": zipSync({ "__main__.py": strToU8("print('zipped')") }, { level: 0 }) });
  expect(await runKrait(["app.zip"], { cwd })).toEqual(printed("zipped\n"));
});

const TOOL_FILES = {
  "test_sums.py": "import unittest\nclass Sums(unittest.TestCase):\n def test_one(self): self.assertEqual(1 + 1, 3)\n",
  "notes.txt": ">>> 1 + 1\n2\n",
};

test("runs unittest and doctest with -m", async () => {
  const cwd = folderWith(TOOL_FILES);
  const report = /^F\n=+\nFAIL: test_one [^]*AssertionError: 2 != 3\n[^]*Ran 1 test in .*\n\nFAILED \(failures=1\)\n$/;
  expect(await runKrait(["-m", "unittest"], { cwd })).toMatchObject({
    stderr: expect.stringMatching(report),
    status: 1,
  });
  const { stdout, status } = await runKrait(["-m", "doctest", "-v", "notes.txt"], { cwd });
  expect([stdout.split("\n").slice(-3), status]).toEqual([["1 passed.", "Test passed.", ""], 0]);
});

test("runs json, timeit and calendar with -m", async () => {
  expect(await runKrait(["-m", "json"], { input: '{"a":[1]}' })).toEqual(
    printed('{\n    "a": [\n        1\n    ]\n}\n'),
  );
  const timing = await runKrait(["-m", "timeit", "-n", "3", "-r", "1", "sum(range(9))"]);
  expect(timing).toEqual(printed(expect.stringMatching(/^3 loops, best of 1: .+sec per loop\n$/)));
  const february = /^ {3}February 2021\nMo Tu We Th Fr Sa Su\n 1 {2}2 [^]*27 28\n$/;
  expect(await runKrait(["-m", "calendar", "2021", "2"])).toEqual(printed(expect.stringMatching(february)));
});

test("packs and unpacks with -m zipfile", async () => {
  const cwd = folderWith(TOOL_FILES);
  expect(await runKrait(["-m", "zipfile", "-c", "all.zip", "notes.txt"], { cwd })).toEqual(printed(""));
  expect(unzipSync(readFileSync(join(cwd, "all.zip")))).toEqual({ "notes.txt": strToU8(TOOL_FILES["notes.txt"]) });
  expect(await runKrait(["-m", "zipfile", "-e", "all.zip", "out"], { cwd })).toEqual(printed(""));
  expect(readFileSync(join(cwd, "out/notes.txt"), "utf8")).toBe(TOOL_FILES["notes.txt"]);
});

test("tells platform its name, and applies -O to the library's __debug__", async () => {
  const name = "import platform; print(platform.python_implementation(), platform.python_version()[:4])";
  expect(await runKrait(["-c", name])).toEqual(printed("Krait 3.14\n"));
  const checks = "from wsgiref.headers import Headers; print(Headers([(1, 2)]).keys())";
  expect((await runKrait(["-c", checks])).stderr).toContain("AssertionError");
  expect(await runKrait(["-O", "-c", checks])).toEqual(printed("[1]\n"));
});

test("refuses to wait on a pipe that nothing else can fill", async () => {
  const { stderr } = await runKrait(["-c", "import os; os.read(os.pipe()[0], 1)"]);
  expect(stderr).toMatch(/OSError: \[Errno 35\] Resource deadlock avoided\n$/);
});

test("starts without its saved machine code when the engine's flags differ", async () => {
  const env = { NODE_OPTIONS: "--max-old-space-size=999" };
  expect(await runKrait(["-c", "print(6 * 7)"], { build: "release", env })).toEqual(printed("42\n"));
});

test("prompts after the program with -i, and survives errors there", async () => {
  const input = "x + 1\ndef f():\n    return _ * 2\n\n1 +\n1 / 0\nf()\nexit(4)\nprint('too late')\n";
  const { stdout, stderr, status } = await runKrait(["-i", "-c", "x = 20"], { input });
  expect([stdout, status]).toEqual(["21\n42\n", 4]);
  expect(stderr).toMatch(/^>>> >>> \.\.\. \.\.\. >>> [^]*SyntaxError[^]*ZeroDivisionError/);
});

test.each([
  ["sys.exit()", 0, ""],
  ["sys.exit(259)", 3, ""],
  ["sys.exit('no good')", 1, "no good\n"],
  ["import os; os._exit(7)", 7, ""],
  ["sys.excepthook = lambda *details: sys.exit(repr(details[1])); {}[1]", 1, "KeyError(1)\n"],
])("ends %s with status %i", async (source, status, stderr) => {
  expect(await runKrait(["-c", `import sys; ${source}`])).toEqual({ stdout: "", stderr, status });
});

test("prints the traceback of an uncaught exception, without the frames of the import system", async () => {
  const cwd = folderWith({ "main.py": "print('before')\nimport broken\n", "broken.py": "raise ValueError('bad')\n" });
  const stderr = `Traceback (most recent call last):
  File "${cwd}/main.py", line 2, in <module>
    import broken
  File "${cwd}/broken.py", line 1, in <module>
    raise ValueError('bad')
ValueError: bad
`;
  expect(await runKrait(["main.py"], { cwd })).toEqual({ stdout: "before\n", stderr, status: 1 });
});

test("shows where a syntax error is", async () => {
  const stderr = '  File "<string>", line 1\n    x = = 1\n        ^\nSyntaxError: invalid syntax\n';
  expect(await runKrait(["-c", "x = = 1"])).toEqual({ stdout: "", stderr, status: 1 });
});

test("refuses a missing file and bad options with status 2", async () => {
  const stderr = `krait: can't open file '${root}/none.py': [Errno 2] No such file or directory\n`;
  expect(await runKrait(["none.py"], { cwd: root })).toEqual({ stdout: "", stderr, status: 2 });
  expect(await runKrait(["-Z"])).toMatchObject({ stderr: expect.stringContaining("Unknown option: -Z"), status: 2 });
  expect(await runKrait(["-c"])).toMatchObject({ stderr: expect.stringContaining("Argument expected"), status: 2 });
});

test("prints its version and its help", async () => {
  const { python } = JSON.parse(readFileSync("node_modules/pyodide/pyodide-lock.json", "utf8")).info;
  expect((await runKrait(["-V"])).stdout).toContain(`Python ${python} `);
  expect((await runKrait(["-h"])).stdout).toMatch(/^usage: krait/);
});

test("applies -O, -W, -X and PYTHONPATH, and ignores the variables with -E", async () => {
  const env = { PYTHONPATH: folderWith({ "extra.py": "assert False\nprint(__debug__)" }) };
  const source = "import sys, extra, warnings; print(sys._xoptions); warnings.warn('stop')";
  const result = await runKrait(["-O", "-Werror", "-X", "a=b=c", "-Xd", "-c", source], { env });
  expect(result).toMatchObject({ stdout: "False\n{'a': 'b=c', 'd': True}\n", status: 1 });
  expect(result.stderr).toMatch(/\nUserWarning: stop\n$/);
  expect((await runKrait(["-E", "-c", "import extra"], { env })).stderr).toContain("No module named 'extra'");
});

test("holds output back unless it is told not to", async () => {
  const args = ["-c", "import os; print('a'); os.write(1, b'b')"];
  expect(await runKrait(args, { env: { PYTHONUNBUFFERED: "" } })).toEqual(printed("ba\n"));
  expect(await runKrait(args, { env: { PYTHONUNBUFFERED: "1" } })).toEqual(printed("a\nb"));
});

test("hashes strings as CPython does under a seed, and differently on each start without one", async () => {
  const hashWith = async (PYTHONHASHSEED: string) =>
    (await runKrait(["-c", "print(hash('append'))"], { env: { PYTHONHASHSEED } })).stdout;
  expect([await hashWith("0"), await hashWith("42")]).toEqual(["1213878695204367261\n", "-5921536903953661436\n"]);
  expect(await hashWith("random")).not.toBe(await hashWith("random"));
});

test("finalises objects at exit while their files are still open, and then flushes those", async () => {
  const main = `
import helper
class Writer:
    def __del__(self):
        helper.log.write("last")
writer = Writer()
helper.log.write("first ")
`;
  const cwd = folderWith({ "main.py": main, "helper.py": "log = open('log', 'w')" });
  expect(await runKrait(["main.py"], { cwd })).toEqual(printed(""));
  expect(readFileSync(join(cwd, "log"), "utf8")).toBe("first last");
});

test("gives the program the whole recursion limit", async () => {
  const source = "def f(n):\n try: return f(n + 1)\n except RecursionError: return n\nprint(f(2))";
  expect(await runKrait(["-c", source])).toEqual(printed("1000\n"));
});

test("lists live objects in the debug build", async () => {
  const { stderr, status } = await runKrait(["-X", "liveobjects", "-c", "class Marker: pass\nkept = Marker()"]);
  expect([stderr.match(/^Marker at 0x/gm)?.length, status]).toEqual([1, 0]);
});

async function startAndThen(source: string, act: (child: ChildProcess) => void) {
  const child = spawn(process.execPath, [commandPath(), "-u", "-c", source]);
  let stderr = "";
  child.stderr.on("data", (text) => (stderr += text));
  await once(child.stdout, "data");
  act(child);
  const [status, signal] = await once(child, "close");
  return { stderr, status, signal };
}

test.each(["while True: pass", "import time; time.sleep(100)", "input()"])("Ctrl-C interrupts %s", async (source) => {
  const result = await startAndThen(`print()\n${source}`, (child) => setTimeout(() => child.kill("SIGINT"), 300));
  expect(result).toEqual({ stderr: expect.stringMatching(/\nKeyboardInterrupt\n$/), status: null, signal: "SIGINT" });
});

test("Ctrl-C goes to the script's handler", async () => {
  const source = "import signal; signal.signal(2, lambda *_: exit(9)); print()\nwhile True: pass";
  expect(await startAndThen(source, (child) => child.kill("SIGINT"))).toEqual({ stderr: "", status: 9, signal: null });
});

test("a closed pipe is a BrokenPipeError", () => {
  const source = "import os\ntry:\n while True: os.write(1, b'x' * 999)\nexcept BrokenPipeError: os._exit(5)";
  // What Node calls a pipe is a socket, which can give ConnectionResetError instead, so the shell makes this one.
  const pipeline = '{ "$@"; echo "status $?" >&2; } | head -c 1';
  const { stderr } = spawnSync("sh", ["-c", pipeline, "sh", process.execPath, commandPath(), "-c", source]);
  expect(String(stderr)).toBe("status 5\n");
});

const IMPORTS = "import asyncio, queue, threading, time\n";

test.each([
  "thread = threading.Thread(target=time.sleep, args=[100], daemon=True); thread.start(); print(); thread.join()",
  "threading.Thread(target=exec, args=['while True: pass'], daemon=True).start(); print(); queue.Queue().get()",
  "threading.Thread(target=input, daemon=True).start(); print(); time.sleep(100)",
  "async def main(): print(); await asyncio.sleep(100)\nasyncio.run(main())",
])("Ctrl-C reaches the main thread in %s", async (source) => {
  const result = await startAndThen(IMPORTS + source, (child) => setTimeout(() => child.kill("SIGINT"), 300));
  expect(result).toEqual({ stderr: expect.stringMatching(/\nKeyboardInterrupt\n$/), status: null, signal: "SIGINT" });
});

test("reports a deadlock, which Ctrl-C then ends", async () => {
  const interrupt = (child: ChildProcess) => child.stderr!.once("data", () => child.kill("SIGINT"));
  const { stderr } = await startAndThen(`${IMPORTS}print(); time.sleep(0.2); threading.Event().wait()`, interrupt);
  expect(stderr).toMatch(/^krait: deadlock: [^]*\nKeyboardInterrupt\n$/);
});

test("runs other threads while one waits for input", async () => {
  const source = `${IMPORTS}threading.Timer(0.05, print).start(); exit(int(input()))`;
  expect(await startAndThen(source, (child) => child.stdin!.write("7\n"))).toMatchObject({ stderr: "", status: 7 });
});
