// Measures apps from `krait build` in workerd, on Linux. Usage: npm run bench:edge [-- part of a program's name...]
import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { serveWorker } from "../tools/web/workerd.ts";
import { chooseNames, runCommand } from "./command.ts";
import { formatTable, type Row } from "./report.ts";
import { type Program, programsOf } from "./suites.ts";

const FOLDER = "build/edge-bench";
const CALLS = 6;
/** As in the example, each request makes an interpreter and disposes of it. One for /1 calls `main` too. */
const WORKER = `import { createApp } from "./build/index.js";
export default {
  async fetch({ url }) {
    const app = await createApp({ limits: { maxSteps: Infinity, maxMemoryBytes: Infinity } });
    const result = await app.run(url.endsWith("/1") ? "ascii(main())" : "''");
    app.dispose();
    return new Response(result);
  },
};`;

async function timed<T>(action: () => Promise<T>): Promise<[milliseconds: number, result: T]> {
  const began = performance.now();
  const result = await action();
  return [performance.now() - began, result];
}

async function fastest<T>(action: () => Promise<T>): Promise<[milliseconds: number, result: T]> {
  const runs: [number, T][] = [];
  while (runs.length < CALLS) runs.push(await timed(action));
  return runs.sort(([a], [b]) => a - b)[0];
}

function build(): string {
  const args = [resolve("dist/krait.js"), "build", "app.py", "--out", "build", "--warmup", "warmup.py"];
  return execFileSync(process.execPath, args, { cwd: FOLDER, encoding: "utf8" }).trim();
}

/** Without the pages of workerd's own program. */
function residentMegabytes(pid: number): number {
  return Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))![1]) / 1024;
}

async function measureExample(): Promise<void> {
  cpSync("examples/worker", FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, "empty.js"), "export default { fetch: () => new Response() };");
  // This also warms up the client.
  const empty = await serveWorker(FOLDER, "empty.js");
  await fetch(empty.origin);
  const baseline = residentMegabytes(empty.pid);
  empty.close();
  console.log(build());
  const server = await serveWorker(FOLDER, "worker.js");
  const request = async () => (await fetch(server.origin, { method: "POST", body: "one two two" })).text();
  const [first] = await timed(request);
  const memory = residentMegabytes(server.pid) - baseline;
  const [later] = await fastest(request);
  server.close();
  console.log(`first request ${first.toFixed(0)} ms, later ones ${later.toFixed(1)} ms`);
  console.log(`${memory.toFixed(0)} MB of memory more than an empty Worker, after the first`);
}

async function measureProgram({ name, path }: Program): Promise<Row> {
  const source = readFileSync(path, "utf8");
  for (const [file, text] of Object.entries({ "app.py": source, "warmup.py": "main()", "worker.js": WORKER }))
    writeFileSync(join(FOLDER, file), text);
  build();
  const server = await serveWorker(FOLDER, "worker.js");
  const request = (calls: number) => async () => (await fetch(`${server.origin}/${calls}`)).text();
  const [overhead] = await fastest(request(0));
  const [inWorker, result] = await fastest(request(1));
  server.close();

  const { createPython } = createRequire(import.meta.url)("../dist/index.js") as typeof import("../host/index.ts");
  using python = await createPython({ files: { "/app/app.py": source } });
  await python.run("import sys; sys.path.append('/app'); from app import main");
  const [onNode, expected] = await fastest(() => python.run<string>("ascii(main())"));
  if (result !== expected) throw new Error(`${name} gives ${result} in workerd, and ${expected} on Node`);
  return { name, times: { workerd: inWorker - overhead, node: onNode } };
}

await runCommand(async () => {
  const programs = programsOf();
  const names = chooseNames(
    programs.map(({ name }) => name),
    process.argv.slice(2),
  );
  rmSync(FOLDER, { recursive: true, force: true });
  await measureExample();
  const rows: Row[] = [];
  for (const program of programs) if (names.includes(program.name)) rows.push(await measureProgram(program));
  console.log(formatTable("warm, ms", rows, ["workerd", "node"]));
});
