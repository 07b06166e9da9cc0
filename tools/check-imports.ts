// Holds the direction of imports between the project's layers. Usage: tsx tools/check-imports.ts [root]
import { readFileSync, readdirSync, existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join, posix, sep } from "node:path";
import typescript from "typescript";

interface Rule {
  reason: string;
  /** `target` is a path from the root for a relative import, and otherwise the name as written. */
  forbids(file: string, target: string): boolean;
}

/** Whether `path` is one of `places`, as a file or folder, or lies in one of them. */
function within(path: string, ...places: string[]): boolean {
  const module = path.replace(/\.[jt]s$/, "");
  return places.some((place) => module === place || module.startsWith(`${place}/`));
}

/** The host's folders. Each imports only from those before it. */
const HOST_LAYERS = [
  "compiler",
  "system",
  "builtins",
  "jit",
  "network",
  "packages",
  "embed",
  "web",
  "edge",
  "node",
  "cli",
];

const layerOf = (path: string): number => HOST_LAYERS.findIndex((name) => within(path, `host/${name}`));

const RULES: Rule[] = [
  {
    reason: `the host's folders may import only in this order: ${HOST_LAYERS.join(", ")}`,
    forbids: (file, target) => layerOf(file) > 0 && layerOf(target) > layerOf(file),
  },
  {
    reason: "the heap knows nothing of the rest of the core",
    forbids: (file, target) =>
      within(file, "assembly/heap") &&
      within(target, "assembly") &&
      !within(target, "assembly/heap", "assembly/generated"),
  },
  {
    reason: "the compiler imports nothing outside itself",
    forbids: (file, target) => within(file, "host/compiler") && !within(target, "host/compiler"),
  },
  {
    reason: "only assembly/boot and assembly/index.ts import native modules",
    forbids: (file, target) =>
      within(target, "assembly/modules") && !within(file, "assembly/modules", "assembly/boot", "assembly/index"),
  },
  {
    reason: "only host/cli and host/node import Node's modules",
    forbids: (file, target) =>
      (target.startsWith("node:") || isBuiltin(target)) && !within(file, "host/cli", "host/node"),
  },
];

function sourceFiles(root: string): string[] {
  return ["assembly", "host"]
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) =>
      readdirSync(join(root, folder), { recursive: true, encoding: "utf8" }).map((name) =>
        posix.join(folder, ...name.split(sep)),
      ),
    )
    .filter((file) => /\.[jt]s$/.test(file) && !within(file, "assembly/generated"))
    .sort();
}

function violations(root: string, file: string): string[] {
  const text = readFileSync(join(root, file), "utf8");
  return typescript.preProcessFile(text).importedFiles.flatMap(({ fileName, pos }) => {
    const target = fileName.startsWith(".") ? posix.join(posix.dirname(file), fileName) : fileName;
    return RULES.filter((rule) => rule.forbids(file, target)).map(
      (rule) => `${file}:${text.slice(0, pos).split("\n").length}: imports "${fileName}", but ${rule.reason}`,
    );
  });
}

const root = process.argv[2] ?? ".";
const found = sourceFiles(root).flatMap((file) => violations(root, file));
for (const violation of found) console.error(violation);
process.exitCode = found.length > 0 ? 1 : 0;
