// What is committed in tests/conformance: the lists of modules, the counts and the exclusions.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT } from "./suite.ts";

export interface Count {
  passed: number;
  /** With the excluded cases. */
  reference: number;
}
export type Counts = Record<string, Count>;

export interface Exclusion {
  module: string;
  /** The cases need something that WASI lacks, or test a fix made to the library after the release that we bundle. */
  kind: "wasi" | "later-fix";
  reason: string;
  cases: string[];
}

const FOLDER = join(PROJECT, "tests/conformance");
const EXCLUSION_CAP_PERCENT = 2;
const read = (name: string): string => readFileSync(join(FOLDER, name), "utf8");

export const LISTS = new Map(
  ["language", "library", "concurrency"].map((name) => [name, read(`${name}.txt`).trim().split(/\s+/)]),
);

export const DEFAULT_LISTS = [...LISTS.keys()];

export function isConcurrent(module: string): boolean {
  return [...LISTS].every(([name, modules]) => modules.includes(module) === (name === "concurrency"));
}

export const readCounts = (): Counts => JSON.parse(read("counts.json")) as Counts;
export const readExclusions = (): Exclusion[] => JSON.parse(read("exclusions.json")) as Exclusion[];

export function writeCounts(counts: Counts): void {
  const lines = Object.keys(counts)
    .sort()
    .map((module) => `  "${module}": { "passed": ${counts[module].passed}, "reference": ${counts[module].reference} }`);
  writeFileSync(join(FOLDER, "counts.json"), `{\n${lines.join(",\n")}\n}\n`);
}

export function exclusionErrors(exclusions: Exclusion[], counts: Counts): string[] {
  const errors = exclusions
    .filter(({ kind, reason }) => !["wasi", "later-fix"].includes(kind) || !reason?.trim())
    .map(({ module }) => `an exclusion in ${module} needs a reason, and the kind "wasi" or "later-fix"`);
  const excluded = exclusions.flatMap(({ cases }) => cases).length;
  const whole = Object.values(counts).reduce((sum, { reference }) => sum + reference, 0);
  if (excluded * 100 > whole * EXCLUSION_CAP_PERCENT) {
    errors.push(`${excluded} cases are excluded, which is over ${EXCLUSION_CAP_PERCENT}% of ${whole}`);
  }
  return errors;
}

export function dropErrors(committed: Counts, measured: Counts): string[] {
  return Object.entries(measured)
    .filter(([module, { passed }]) => passed < (committed[module]?.passed ?? 0))
    .map(([module, { passed }]) => `${module} dropped from ${committed[module].passed} to ${passed}`);
}
