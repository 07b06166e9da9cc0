// A copy of the user's suite without RustPython's marks, which both Pythons run.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { filesIn } from "../shared/cache.ts";
import { withoutMarks } from "./marks.ts";

export const PROJECT = join(import.meta.dirname, "../..");
export const CACHE = join(PROJECT, "node_modules/.cache/krait-conformance");

export interface Suite {
  /** The folder that holds the package `test`. */
  root: string;
  /** Of the files as they were given. */
  hash: string;
}

export function digest(parts: (string | Uint8Array)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part).update("\0"), createHash("sha256"))
    .digest("hex")
    .slice(0, 16);
}

export function prepareSuite(folder: string): Suite {
  if (!existsSync(join(folder, "support/__init__.py"))) throw new Error(`${folder} is not a CPython Lib/test folder`);
  const files = filesIn(folder)
    .filter((path) => !path.includes("__pycache__"))
    .map((path) => [relative(folder, path), readFileSync(path)] as const);
  const hash = digest(files.flat());
  const root = join(CACHE, `suite-${digest([hash, readFileSync(join(import.meta.dirname, "marks.ts"))])}`);
  if (existsSync(root)) return { root, hash };

  const draft = `${root}.${process.pid}`;
  for (const [name, contents] of files) {
    const path = join(draft, "test", name);
    mkdirSync(dirname(path), { recursive: true });
    // Latin-1 keeps every byte, whatever the file's own encoding.
    writeFileSync(path, name.endsWith(".py") ? withoutMarks(contents.toString("latin1")) : contents, "latin1");
  }
  // Another run may have made the same copy meanwhile.
  if (existsSync(root)) rmSync(draft, { recursive: true });
  else renameSync(draft, root);
  return { root, hash };
}

/** The file or folder of a module such as `test_asyncio.test_locks`, if the suite has it. */
export function modulePath(suite: Suite, module: string): string | undefined {
  const stem = join(suite.root, "test", ...module.split("."));
  return [`${stem}.py`, stem].find((path) => existsSync(path));
}

export function allModules(suite: Suite): string[] {
  const folder = join(suite.root, "test");
  return readdirSync(folder)
    .filter((name) => name.startsWith("test_") && (name.endsWith(".py") || statSync(join(folder, name)).isDirectory()))
    .map((name) => name.replace(/\.py$/, ""));
}
