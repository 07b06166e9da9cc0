// Tries to break the core. Usage: npm run stress -- TOOL [--seed N] [--seconds N] [--only TEXT] [--build FOLDER]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadAssets } from "../../host/node.ts";
import { TOOLS } from "./tools.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    seconds: { type: "string", default: "60" },
    only: { type: "string", default: "" },
    build: { type: "string" },
  },
});
const [name] = positionals;
if (!Object.hasOwn(TOOLS, name)) throw new Error(`name one of the tools: ${Object.keys(TOOLS).join(", ")}`);
for (const option of ["seed", "seconds"] as const) {
  if (!/^\d+$/.test(values[option])) throw new Error(`--${option} takes a whole number, not "${values[option]}"`);
}

// The frames of a trap are what names it.
Error.stackTraceLimit = 8;
const end = performance.now() + Number(values.seconds) * 1000;
const faults = new Set<string>();
let cases = 0;
TOOLS[name]({
  assets: loadAssets(values.build ?? join(import.meta.dirname, "../..", name === "fuel" ? "dist" : "build/debug")),
  seed: Number(values.seed),
  only: values.only,
  goesOn: () => performance.now() < end,
  count: (more) => (cases += more),
  report(fault, cause) {
    const key = `${fault} ${cause.split(/[\t ]/, 2).join().replace(/\d/g, "")}`;
    if (!faults.has(key)) console.log(`${cause.replaceAll("\t", "  ")}\n    ${fault}`);
    faults.add(key);
  },
});
console.log(`${cases} cases, ${faults.size} faults`);
process.exitCode = faults.size > 0 ? 1 : 0;
