// Tries to break Krait. See docs/stress.md.
// Usage: npm run stress -- TOOL... [--seed N] [--seconds N] [--jit] [--only TEXT] [--build FOLDER]
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { loadAssets } from "../../host/node/assets.ts";
import { TOOLS } from "./tools.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { type: "string", default: "1" },
    seconds: { type: "string", default: "60" },
    jit: { type: "boolean", default: false },
    only: { type: "string", default: "" },
    build: { type: "string" },
  },
});
if (!positionals.length || !positionals.every((name) => Object.hasOwn(TOOLS, name)))
  throw new Error(`name some of the tools: ${Object.keys(TOOLS).join(", ")}`);
for (const option of ["seed", "seconds"] as const) {
  if (!/^\d+$/.test(values[option])) throw new Error(`--${option} takes a whole number, not "${values[option]}"`);
}

// The frames of a trap are what names it.
Error.stackTraceLimit = 8;
for (const name of positionals) {
  const build = resolve(values.build ?? join(import.meta.dirname, "../..", name === "fuel" ? "dist" : "build/debug"));
  const end = performance.now() + Number(values.seconds) * 1000;
  const faults = new Set<string>();
  let cases = 0;
  await TOOLS[name]({
    build,
    assets: loadAssets(build),
    seed: Number(values.seed),
    jit: values.jit,
    cpython: process.env.KRAIT_CPYTHON,
    only: values.only,
    goesOn: () => performance.now() < end,
    count: (more) => (cases += more),
    onMeasurement: console.log,
    report(fault, cause) {
      const key = `${fault} ${cause.split(/[\t ]/, 2).join().replace(/\d/g, "")}`;
      if (!faults.has(key)) console.log(`${cause.replaceAll("\t", "  ")}\n    ${fault}`);
      faults.add(key);
    },
  });
  console.log(`${name}: ${cases} cases, ${faults.size} faults`);
  if (faults.size) process.exitCode = 1;
}
