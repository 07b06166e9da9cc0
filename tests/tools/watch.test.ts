import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { repeatOnChange } from "../../tools/watch.ts";

test("work is done again after a file is rewritten, and after it is replaced", async () => {
  const folder = mkdtempSync(join(tmpdir(), "krait-watch-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const source = join(folder, "inner/source.ts");
  mkdirSync(join(folder, "inner"));
  writeFileSync(source, "1");
  const edits = [
    () => writeFileSync(source, "2"),
    () => (writeFileSync(`${source}~`, "3"), renameSync(`${source}~`, source)),
    () => writeFileSync(source, "4"),
  ];
  let rounds = 0;
  await repeatOnChange([folder], async () => {
    edits[rounds]?.();
    return ++rounds > edits.length;
  });
  expect(rounds).toBe(4);
});
