// Builds the package into dist/, or with --debug the checking build into build/debug/.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { compileCore } from "./core/compile.ts";
import { bootImage, withoutData } from "./image.ts";

const { values } = parseArgs({ options: { debug: { type: "boolean", default: false } } });
const directory = values.debug ? "build/debug" : "dist";

try {
  const core = await compileCore({ debug: values.debug, optimize: !values.debug, sourceDirectory: "build/source" });
  mkdirSync(directory, { recursive: true });
  writeFileSync(join(directory, "core.wasm"), withoutData(core.wasm));
  writeFileSync(join(directory, "image.bin"), bootImage(core));
  await build({
    entryPoints: { krait: "host/cli/main.ts" },
    outdir: directory,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node20",
    define: { DEBUG: String(values.debug) },
  });
} catch (error) {
  console.error(error instanceof Error && error.constructor === Error ? error.message : error);
  process.exitCode = 1;
}
