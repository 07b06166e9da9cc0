// The library's part of the package: its bundle, its entry points and its types.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { KRAIT_VERSION } from "../host/version.ts";
import { cached } from "./shared/cache.ts";

/** Every file that the entry point's types come from. */
const DECLARED = ["index.ts", "embed/types.ts", "embed/errors.ts", "packages/types.ts", "system/limit-error.ts"];

/**
 * The entry point is one CommonJS module, and an ES module that requires it, so that both give the same classes. Importing
 * it instead, or any of Node's own, would cost milliseconds.
 */
function moduleEntry(names: string[]): string {
  return (
    `const { createRequire } = process.getBuiltinModule?.("node:module") ?? (await import("node:module"));\n` +
    `export const { ${names.join(", ")} } = createRequire(import.meta.url)("./index.js");\n`
  );
}

async function declarations(): Promise<string[]> {
  const { default: typescript } = await import("typescript");
  return DECLARED.map((name) => {
    const fileName = join("host", name);
    const { outputText, diagnostics = [] } = typescript.transpileDeclaration(readFileSync(fileName, "utf8"), {
      fileName,
    });
    if (diagnostics.length)
      throw new Error(`${fileName}: ${typescript.flattenDiagnosticMessageText(diagnostics[0].messageText, "\n")}`);
    return outputText.replace(/(from "[^"]+)\.ts"/g, '$1.js"');
  });
}

/** The core and its image must be in `directory` already. */
export async function buildEntries(
  directory: string,
  common: BuildOptions,
): Promise<{ name: string; exports: string[] }> {
  const hash = createHash("sha256");
  for (const name of ["core.wasm", "image.bin", "library.bin"]) hash.update(readFileSync(join(directory, name)));
  const name = `${KRAIT_VERSION}+${hash.digest("hex").slice(0, 12)}`;
  const entryPoints = { index: "host/index.ts", library: "host/node/library.ts", build: "host/cli/build/command.ts" };
  await build({
    ...common,
    entryPoints,
    inject: ["host/node/clock.ts"],
    define: { ...common.define, BUILD: JSON.stringify(name) },
  });
  const names = [...readFileSync("host/index.ts", "utf8").matchAll(/^export const (\w+)/gm)].map(([, name]) => name);
  writeFileSync(join(directory, "index.mjs"), moduleEntry(names));
  const texts = await cached(
    "declarations",
    [...DECLARED.map((name) => join("host", name)), "tools/entries.ts"],
    declarations,
  );
  rmSync(join(directory, "types"), { recursive: true, force: true });
  DECLARED.forEach((name, index) => {
    const path = join(directory, "types", name.replace(/\.ts$/, ".d.ts"));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, texts[index]);
  });
  writeFileSync(join(directory, "types", "index.d.mts"), 'export * from "./index.js";\n');
  return { name, exports: names };
}
