// What a program's own output cannot show: its input, its exit, and the cases in which CPython loses data.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { runKrait } from "./run-krait.ts";

const cwd = mkdtempSync(join(tmpdir(), "krait-streams-"));
afterAll(() => rmSync(cwd, { recursive: true }));

async function run(source: string, input = "") {
  writeFileSync(join(cwd, "program.py"), source);
  const result = await runKrait(["program.py"], { cwd, input, env: { PYTHONUNBUFFERED: "" } });
  expect(result.status, result.stderr).toBe(0);
  return result;
}

test("input and sys.stdin share what was read ahead", async () => {
  const { stdout } = await run('import sys\nprint(input("name? "), list(sys.stdin))', "Zoë\nb\nc");
  expect(stdout).toBe("name? Zoë ['b\\n', 'c']\n");
});

test("standard error holds back not even part of a line", async () => {
  const { stderr } = await run('import sys\nsys.stderr.write("a")\nsys.stderr.buffer.raw.write(b"b")');
  expect(stderr).toBe("ab");
});

test("a file that is still open at exit is flushed", async () => {
  await run('import sys\nsys.kept = open("kept", "w")\nsys.kept.write("at exit")');
  expect(readFileSync(join(cwd, "kept"), "utf8")).toBe("at exit");
});

test("layers that die in one cycle close from the top, after the objects that use them", async () => {
  const { stdout } = await run(`
import gc

class Journal:
    def __del__(self):
        self.file.write(" and a last word")

journal = Journal()
journal.file = open("journal", "w")
journal.file.buffer.raw.owner = journal
journal.file.write("in a cycle")
del journal
gc.collect()
with open("journal") as file:
    print(file.read())
`);
  expect(stdout).toBe("in a cycle and a last word\n");
});
