import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";

const TIMEOUT_MS = 60_000;

function check(files: Record<string, string>) {
  const root = mkdtempSync(join(tmpdir(), "krait-imports-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const { status, stderr } = spawnSync(process.execPath, ["--import", "tsx", "tools/check-imports.ts", root], {
    encoding: "utf8",
  });
  return { status, places: stderr.match(/^\S+:\d+(?=: imports)/gm) ?? [] };
}

test("accepts imports that point the right way", { timeout: TIMEOUT_MS }, () => {
  const result = check({
    "assembly/heap/allocator.ts": 'import { a } from "./layout";\nimport { b } from "../generated/offsets";',
    "assembly/boot/start.ts": 'import { a } from "../modules/sys";',
    "assembly/index.ts": 'export { a } from "./modules/sys";',
    "assembly/modules/math.ts": 'import { a } from "./sys";\nimport { b } from "../types/float";',
    "host/compiler/parser/index.ts": 'import { a } from "../tokens.ts";\n// import "node:fs";\nparser.require(":");',
    "host/cli/main.ts": 'import "node:fs";',
    "host/node/assets.ts": 'import "node:fs";',
  });
  expect(result).toEqual({ status: 0, places: [] });
});

test("names each import that points the wrong way", { timeout: TIMEOUT_MS }, () => {
  const result = check({
    "assembly/heap/collector.ts": '@inline\nconst a = 1;\nimport { b } from "../types/list";',
    "assembly/types/list.ts": 'export * from "../modules";',
    "host/client.ts": 'import { a } from "fs";',
    "host/compiler/scopes.ts": 'import type { A } from "../embed/values.ts";\nimport "fflate";',
    "host/network/requests.ts": 'import "../system/errors.ts";\nimport type { A } from "../embed/types.ts";',
    "host/system/files.ts": 'await import("node:fs");',
  });
  expect(result).toEqual({
    status: 1,
    places: [
      "assembly/heap/collector.ts:3",
      "assembly/types/list.ts:1",
      "host/client.ts:1",
      "host/compiler/scopes.ts:1",
      "host/compiler/scopes.ts:2",
      "host/network/requests.ts:2",
      "host/system/files.ts:1",
    ],
  });
});
