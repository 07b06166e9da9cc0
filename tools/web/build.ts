// The package's entry points for browsers and workerd, the packs that they download, and what `krait build` copies.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build, type BuildOptions } from "esbuild";
import type { Pieces } from "../../host/embed/assets.ts";
import { loadAssets } from "../../host/node/assets.ts";
import { packArchive } from "../../host/system/archive.ts";
import { PIECE_PREFIX } from "../../host/web/imports.ts";
import { rewriteSections, Section } from "../core/wasm-sections.ts";
import { divideLibrary, START } from "./packs.ts";

/** The most that a browser may have to fetch, gzipped, to print a line. */
const MAX_START_SIZE = 1_200_000;

const BUNDLING: BuildOptions = {
  bundle: true,
  format: "esm",
  target: "es2022",
  minify: true,
  write: false,
  loader: { ".wasm": "binary" },
  external: ["./packs/*", "../core.wasm"],
};

export interface WebBuild {
  /** It has the build for Node already. */
  directory: string;
  staticImage: Uint8Array;
  pieces: Record<keyof Pieces, string>;
  /** The build's name, and those of the library's exports. */
  name: string;
  exports: string[];
}

async function bundle(contents: string, name = ""): Promise<string> {
  const define = { DEBUG: "false", BUILD: JSON.stringify(name) };
  const { outputFiles } = await build({ ...BUNDLING, define, stdin: { contents, resolveDir: ".", loader: "ts" } });
  // Minifying would drop the comments that keep the user's bundler from this import.
  return outputFiles![0].text.replace(
    /import\((?=`\$\{\w+\}\?retry=)/,
    "$&/* webpackIgnore: true */ /* @vite-ignore */ ",
  );
}

function asModule(bytes: Uint8Array, level = 6): string {
  return `export default "${gzipSync(bytes, { level }).toString("base64")}";\n`;
}

function withoutNames(wasm: Uint8Array): Uint8Array {
  const isNames = (contents: Uint8Array): boolean => Buffer.from("\x04name").equals(contents.subarray(0, 5));
  return rewriteSections(wasm, (id, contents) => (id === Section.Custom && isNames(contents) ? undefined : contents));
}

export async function buildWeb({ directory, staticImage, pieces, name, exports }: WebBuild): Promise<void> {
  const folder = join(directory, "web");
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(join(folder, "packs"), { recursive: true });
  const write = (path: string, text: string): string => (writeFileSync(join(folder, path), text), path);
  // The hash keeps a browser from mixing two builds in its cache.
  const writePack = (stem: string, text: string): string =>
    write(`packs/${stem}.${createHash("sha256").update(text).digest("hex").slice(0, 8)}.js`, text);
  const loader = (path: string): string => `{ path: "${path}", load: () => import("./${path}") }`;

  const wasm = readFileSync(join(directory, "core.wasm"));
  const assets = loadAssets(directory, new WebAssembly.Module(wasm));
  const generated = readFileSync(join(directory, "generated.bin"));
  // A synchronous call may need these two at any time.
  const downloaded = Object.keys(pieces).filter((piece) => piece !== "compiler" && piece !== "jit");
  const { packs, code, sources, needs } = divideLibrary(assets, staticImage, generated, downloaded);
  const paths: string[] = [];
  const piecePacks: Record<string, number> = {};
  for (const [pack, files] of packs) {
    const piece = pack.replace(PIECE_PREFIX, "") as keyof Pieces;
    // Some static hosts hide a file whose name starts with an underscore.
    if (piece === pack) paths.push(writePack(pack.replace(/^_+|-\d+-\d+$/g, ""), asModule(packArchive(files))));
    else piecePacks[piece] = paths.push(writePack(piece, await bundle(`export * from "./${pieces[piece]}";`))) - 1;
  }
  const start = [...packs.keys()].indexOf(START);
  const corePath = writePack("core", asModule(withoutNames(wasm), 9));

  const listings = JSON.stringify({ code, sources, pieces: piecePacks, start });
  const entry = (imports: string, surroundings: string, loadCore: string): Promise<string> =>
    bundle(`import { downloadCore, webLibrary } from "./host/web/library.ts";
      export { interpreterOf as _interpreterOf } from "./host/embed/library.ts";
      ${imports}
      const catalog = { ...JSON.parse(${JSON.stringify(listings)}), packs: [${paths.map(loader).join()}] };
      const surroundings = { ...${surroundings}, build: ${JSON.stringify(name)} };
      export const { ${exports.join()} } = webLibrary(surroundings, catalog, { jit }, () => ${loadCore});`);
  const forBrowsers = `import * as jit from "./${pieces.jit}"; import { BROWSER } from "./host/web/surroundings.ts";
    const core = ${loader(corePath)};`;
  const forWorkerd = `import core from "../core.wasm"; import { jit } from "./host/edge/reentry.ts";
    import { EDGE } from "./host/edge/surroundings.ts";`;
  write("index.js", await entry(forBrowsers, "BROWSER", "downloadCore(core)"));
  write("workerd.js", await entry(forWorkerd, "EDGE", "core"));
  write("package.json", '{ "type": "module" }\n');
  write("app.js", await bundle(`export { defineApp } from "./host/edge/app.ts";`, name));
  const piecePaths = Object.fromEntries(Object.entries(piecePacks).map(([piece, pack]) => [piece, paths[pack]]));
  write("needs.json", JSON.stringify({ needs: [...needs], pieces: piecePaths }));

  const sizes = ["index.js", corePath, paths[start]].map((path) => gzipSync(readFileSync(join(folder, path))).length);
  const size = sizes.reduce((total, each) => total + each);
  if (size > MAX_START_SIZE)
    throw new Error(
      `a browser would fetch ${size} gzipped bytes (${sizes.join(" + ")}) to start, over ${MAX_START_SIZE}`,
    );
}
