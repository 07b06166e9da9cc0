// Keeps the results of slow build steps, by a hash of the files that they are made from.
import { createHash } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";

export const BUILD_CACHE = process.env.KRAIT_BUILD_CACHE ?? "node_modules/.cache/krait";
const ENTRIES_KEPT = 60;

export function filesIn(path: string): string[] {
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** `inputs` are files and folders. The versions of packages always count. */
export function hashOf(inputs: string[]): string {
  const hash = createHash("sha256");
  for (const file of ["package-lock.json", ...inputs].flatMap(filesIn)) hash.update(file).update(readFileSync(file));
  return hash.digest("hex").slice(0, 24);
}

export async function cached<T>(name: string, inputs: string[], make: () => T | Promise<T>): Promise<T> {
  const path = join(BUILD_CACHE, `${name}-${hashOf(inputs)}`);
  if (existsSync(path)) {
    utimesSync(path, new Date(), new Date());
    return deserialize(readFileSync(path)) as T;
  }
  const value = await make();
  mkdirSync(BUILD_CACHE, { recursive: true });
  // Another build may be reading the folder.
  writeFileSync(`${path}.${process.pid}`, serialize(value));
  renameSync(`${path}.${process.pid}`, path);
  const age = (entry: string): number => -(statSync(entry, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const entries = readdirSync(BUILD_CACHE).map((entry) => join(BUILD_CACHE, entry));
  for (const stale of entries.sort((a, b) => age(a) - age(b)).slice(ENTRIES_KEPT)) rmSync(stale, { force: true });
  return value;
}
