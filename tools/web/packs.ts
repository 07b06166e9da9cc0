// Divides the library into packs.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN_PREFIX } from "../../host/builtins/code.ts";
import type { Assets } from "../../host/embed/assets.ts";
import { boot } from "../../host/web/boot.ts";
import { GENERATED_CODE, type Listing, SOURCE_PREFIX, STATIC_IMAGE } from "../../host/web/catalog.ts";
import { ALWAYS_NEEDED, closureOf, libraryFilesOf, PIECE_PREFIX } from "../../host/web/imports.ts";
import { directNeeds } from "./needs.ts";

export const START = "start";

/** Files that the same of these import share a pack, so each takes few requests and nothing that it does not need. */
const POPULAR = [
  ...["argparse", "asyncio", "collections", "dataclasses", "datetime", "decimal", "functools", "json", "logging"],
  ...["pathlib", "random", "re", "statistics", "threading", "traceback", "typing", "unittest"],
];
/** A package that has more is cut up. */
const LARGEST_PACK = 256 << 10;

export interface Division {
  /** By name. A piece has a name and no files. */
  packs: Map<string, Map<string, Uint8Array>>;
  code: Listing;
  sources: Listing;
  needs: Map<string, string[]>;
}

function sourceTexts({ code, sources }: Assets): Map<string, string> {
  const decoder = new TextDecoder();
  const builtIn = new Set(readdirSync("host/python"));
  return new Map(
    code.names.map((file) => {
      const name = file.replace(BUILT_IN_PREFIX, "");
      const bytes = name !== file && builtIn.has(name) ? readFileSync(join("host/python", name)) : sources.read(file);
      return [file, decoder.decode(bytes)];
    }),
  );
}

function filesReadByBoot(assets: Assets, staticImage: Uint8Array): Set<string> {
  const files = new Set<string>();
  const { names } = assets.code;
  const read = (name: string) => (files.add(name), assets.code.read(name));
  boot({ ...assets, code: { names, sizeOf: (name) => assets.code.sizeOf(name), read } }, staticImage);
  return files;
}

const topName = (file: string): string => file.replace(BUILT_IN_PREFIX, "").split(/[./]/)[0];

export function divideLibrary(
  assets: Assets,
  staticImage: Uint8Array,
  generated: Uint8Array,
  pieces: string[],
): Division {
  const needs = directNeeds(sourceTexts(assets));
  const booted = filesReadByBoot(assets, staticImage);
  const reach = (modules: string[]): Set<string> => closureOf(modules.flatMap(libraryFilesOf), needs, booted);
  const starting = new Set([...booted, ...reach(ALWAYS_NEEDED)]);
  const popular = POPULAR.map((name) => reach([name]));

  const packs: Division["packs"] = new Map();
  const packOf = new Map<string, string>();
  function place(name: string, file: string, bytes?: Uint8Array): void {
    if (!packs.has(name)) packs.set(name, new Map());
    if (bytes) packs.get(name)!.set(file, bytes);
    packOf.set(file, name);
  }
  const groups = new Map<string, { name: string; size: number; part: number }>();
  function placeInGroup(key: string, name: string, file: string, bytes: Uint8Array, largest: number): void {
    if (!groups.has(key)) groups.set(key, { name: `${name}-${groups.size}`, size: 0, part: 0 });
    const group = groups.get(key)!;
    if (group.size && group.size + bytes.length > largest) Object.assign(group, { size: 0, part: group.part + 1 });
    group.size += bytes.length;
    place(`${group.name}-${group.part}`, file, bytes);
  }

  place(START, STATIC_IMAGE, staticImage);
  place(START, GENERATED_CODE, generated);
  for (const file of assets.code.names) {
    const bytes = assets.code.read(file)!;
    const users = POPULAR.filter((_, index) => popular[index].has(file)).join();
    if (starting.has(file)) place(START, file, bytes);
    else placeInGroup(users || `/${topName(file)}`, topName(file), file, bytes, users ? Infinity : LARGEST_PACK);
  }
  for (const file of assets.sources.names) {
    const name = `${topName(file)}-source`;
    placeInGroup(name, name, SOURCE_PREFIX + file, assets.sources.read(file)!, LARGEST_PACK);
  }
  for (const name of pieces) place(PIECE_PREFIX + name, PIECE_PREFIX + name);

  const numbers = new Map([...packs.keys()].map((name, number) => [name, number]));
  const numberOf = (file: string): number => numbers.get(packOf.get(file) ?? START)!;
  const code: Listing = {};
  for (const file of needs.keys()) {
    const [own, ...others] = new Set([...(booted.has(file) ? [file] : closureOf([file], needs, booted))].map(numberOf));
    code[file] = [assets.code.sizeOf(file) ?? -1, own, ...others.sort((a, b) => a - b)];
  }
  const sources: Listing = {};
  for (const file of assets.sources.names)
    sources[file] = [assets.sources.sizeOf(file)!, numberOf(SOURCE_PREFIX + file)];
  return { packs, code, sources, needs };
}
