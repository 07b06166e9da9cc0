// Makes the debug build and runs some tests on it. With --watch, it does so again whenever a source changes.
// Usage: npm run try -- [--watch] PATTERN-OF-PROGRAMS | FILE.test.ts
import { spawn } from "node:child_process";
import { once } from "node:events";
import { parseArgs } from "node:util";
import { repeatOnChange } from "./watch.ts";

const WATCHED = ["assembly", "host", "tests", "tools"];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { watch: { type: "boolean" } } });
if (positionals.length !== 1) throw new Error("name programs under tests/python, as in `dict/`, or one .test.ts file");
const [chosen] = positionals;
const filter = chosen.endsWith(".test.ts")
  ? [chosen]
  : ["tests/python.test.ts", "--testNamePattern", `^debug build.* ${chosen.replace(/^tests\/python\/|\.py$/g, "")}`];

async function npm(...args: string[]): Promise<boolean> {
  const child = spawn(process.execPath, [process.env.npm_execpath!, "--silent", ...args], { stdio: "inherit" });
  return (await once(child, "exit"))[0] === 0;
}

async function buildAndTest(): Promise<boolean> {
  return (await npm("run", "build:debug")) && npm("exec", "--", "vitest", "run", "--hideSkippedTests", ...filter);
}

if (values.watch) await repeatOnChange(WATCHED, () => buildAndTest().then(() => console.log("Waiting for a change.")));
else process.exitCode = (await buildAndTest()) ? 0 : 1;
