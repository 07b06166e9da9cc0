// Builds the playground, a static folder, from the package in dist/.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { programsOf } from "../../bench/suites.ts";
import { filesIn } from "../shared/cache.ts";

const PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"];

/** By name, without a leading number. */
function programsIn(folder: string): Record<string, string> {
  const names = readdirSync(folder)
    .filter((name) => name.endsWith(".py"))
    .sort();
  return Object.fromEntries(
    names.map((name) => [name.replace(/^\d+-|\.py$/g, ""), readFileSync(join(folder, name), "utf8")]),
  );
}

/** The fields of each native type, from the diagram above its struct. */
function structs(): Record<string, [number, string][]> {
  const core = filesIn("assembly")
    .map((path) => readFileSync(path, "utf8"))
    .join("\n");
  const diagrams = new Map(
    [...core.matchAll(/^\/\/ +(0 refcount.*)\n(?:(?!export ).*\n)*?export class (\w+)/gm)].map(([, diagram, name]) => [
      name,
      diagram,
    ]),
  );
  const fieldsOf = (struct: string) =>
    [...(diagrams.get(struct) ?? "").matchAll(/(?:^|\| )(\d+) (\w+)/g)].map(([, offset, name]): [number, string] => [
      Number(offset),
      name,
    ]);
  return Object.fromEntries(
    [...core.matchAll(/defineType<(\w+)>\(\s*"(\w+)"/g)].map(([, struct, name]) => [name, fieldsOf(struct)]),
  );
}

export async function buildPlayground(folder: string): Promise<void> {
  rmSync(folder, { recursive: true, force: true });
  await build({
    entryPoints: ["main.ts", "workers/python.ts", "workers/racer.ts"].map((name) => `playground/${name}`),
    outdir: folder,
    bundle: true,
    format: "esm",
    minify: true,
    external: ["../krait/index.js"],
    loader: { ".py": "text" },
    define: { EXAMPLES: JSON.stringify(programsIn("playground/examples")), STRUCTS: JSON.stringify(structs()) },
  });
  for (const name of ["index.html", "style.css", "icon.svg"]) cpSync(join("playground", name), join(folder, name));
  for (const name of ["index.js", "packs"])
    cpSync(join("dist/web", name), join(folder, "krait", name), { recursive: true });
  cpSync("dist/licenses", join(folder, "krait/licenses"), { recursive: true });
  for (const name of PYODIDE_FILES) cpSync(join("node_modules/pyodide", name), join(folder, "pyodide", name));
  writeFileSync(
    join(folder, "programs.json"),
    JSON.stringify(Object.fromEntries(programsOf().map(({ name, path }) => [name, readFileSync(path, "utf8")]))),
  );
}
