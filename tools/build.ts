// Builds the package into dist/, or with --debug the checking build into build/debug/.
// With --optimize as well, that takes as long to make as the package, and runs several times faster.
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { build, type BuildOptions } from "esbuild";
import type { Pieces } from "../host/embed/assets.ts";
import { cached, hashOf } from "./shared/cache.ts";
import { buildEntries } from "./entries.ts";
import { bootImage, layoutSource, staticImageOf, withoutData } from "./image.ts";
import { buildLibrary } from "./library.ts";
import { UNICODE_DATA_PATH, unicodeDataSource } from "./unicode/database.ts";
import { buildWeb } from "./web/build.ts";

const PIECES: Record<keyof Pieces, string> = {
  compiler: "host/builtins/compiler.ts",
  zlib: "host/builtins/zlib/piece.ts",
  packages: "host/packages/gather.ts",
  unicode: "host/builtins/unicode-database.ts",
  jit: "host/jit/jit.ts",
};

const COMMAND = {
  krait: "host/cli/main.ts",
  command: "host/cli/command.ts",
  install: "host/cli/install.ts",
  fetcher: "host/cli/fetcher.ts",
};
/** What a cached module depends on. */
const COMPILER_INPUTS = ["host/compiler", "host/builtins/compiler.ts", "host/builtins/code.ts", "tools/unicode"];

const BOUNDARY_PATH = "host/generated/boundary.ts";
const LAYOUT_PATH = "host/generated/layout.ts";
const CODE_CACHE_TOOL = "build/code-cache.cjs";
const CORE_INPUTS = [
  ...["assembly", "asconfig.json", "host/compiler/bytecode/instructions.ts", "host/jit/opcodes.ts"],
  ...["tools/core", "tools/unicode"],
];

const { values } = parseArgs({
  options: { debug: { type: "boolean", default: false }, optimize: { type: "boolean", default: false } },
});
const optimize = values.optimize || !values.debug;
const directory = values.debug ? "build/debug" : "dist";

function write(path: string, contents: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
}

try {
  const core = await cached(
    `${values.debug ? "debug-" : ""}${optimize ? "core" : "quick-core"}`,
    CORE_INPUTS,
    async () => (await import("./core/build.ts")).buildCore(values.debug, optimize),
  );
  write(BOUNDARY_PATH, core.boundary);
  write(LAYOUT_PATH, layoutSource(core));
  write(UNICODE_DATA_PATH, await cached("unicode-database", ["tools/unicode"], unicodeDataSource));
  const library = await buildLibrary(core.moduleNames);
  write(join(directory, "library.bin"), library.code);
  write(join(directory, "sources.bin"), library.sources);
  rmSync(join(directory, "licenses"), { recursive: true, force: true });
  cpSync("licenses", join(directory, "licenses"), { recursive: true });

  // Node starts a CommonJS file sooner than a module, and can load the other pieces synchronously.
  write(join(directory, "package.json"), '{ "type": "commonjs" }\n');
  const bundling: BuildOptions = {
    outdir: directory,
    bundle: true,
    format: "cjs",
    platform: "node",
    target: "node20",
    minify: !values.debug,
    loader: { ".wasm": "binary" },
    define: { DEBUG: String(values.debug), COMPILER: JSON.stringify(hashOf(COMPILER_INPUTS)) },
  };
  await build({ ...bundling, entryPoints: { ...COMMAND, ...PIECES } });

  // The engine would take an old cache for new code of the same length.
  for (const name of readdirSync(directory)) if (name.endsWith(".cache")) rmSync(join(directory, name));
  write(join(directory, "core.wasm"), withoutData(core.wasm));
  write(join(directory, "image.bin"), bootImage(core, resolve(directory), false));
  write(join(directory, "command.bin"), bootImage(core, resolve(directory), true));
  const entries = await buildEntries(directory, bundling);

  await build({ entryPoints: ["tools/code-cache.ts"], outfile: CODE_CACHE_TOOL, bundle: true, platform: "node" });
  execFileSync(process.execPath, [CODE_CACHE_TOOL, directory, ...(values.debug ? ["--debug"] : [])]);
  if (!values.debug) await buildWeb({ directory, staticImage: staticImageOf(core), pieces: PIECES, ...entries });
} catch (error) {
  console.error(error instanceof Error && error.constructor === Error ? error.message : error);
  process.exitCode = 1;
}
