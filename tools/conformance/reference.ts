// The cases that native CPython passes, found once for each module and kept.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn } from "../shared/cache.ts";
import { runModule } from "./session.ts";
import settings from "./settings.json" with { type: "json" };
import { CACHE, digest, modulePath, type Suite } from "./suite.ts";

const TIMEOUT_SECONDS = 600;

export function referenceFinder(suite: Suite): (module: string) => Promise<string[]> {
  const command = process.env.KRAIT_CPYTHON || "python3.14";
  const version = spawnSync(command, ["-VV"], { encoding: "utf8" }).stdout ?? "";
  if (!version.startsWith("Python 3.14.")) throw new Error(`${command} is not CPython 3.14; set KRAIT_CPYTHON`);
  const folder = join(CACHE, `reference-${digest([suite.hash, JSON.stringify(settings), version])}`);
  mkdirSync(folder, { recursive: true });

  return async (module) => {
    // A change in how marks are undone costs only the modules that it touches.
    const sources = filesIn(modulePath(suite, module)!).filter((file) => file.endsWith(".py"));
    const path = join(folder, `${module}-${digest(sources.map((file) => readFileSync(file)))}.json`);
    if (!existsSync(path)) {
      const python = { command: [command, "-s"], timeoutSeconds: TIMEOUT_SECONDS };
      const { cases, problems } = await runModule(python, suite.root, module);
      const outcomes = [...cases.values(), ...problems];
      if (outcomes.some(({ message }) => /exit SIG(INT|TERM|KILL)/.test(message ?? ""))) {
        throw new Error(`CPython was stopped while it ran ${module}`);
      }
      const passed = [...cases].filter(([, { status }]) => status === "passed").map(([name]) => name);
      const others = Object.fromEntries([...cases].filter(([, { status }]) => status !== "passed"));
      writeFileSync(`${path}.${process.pid}`, JSON.stringify({ passed, others, problems }, null, 1));
      renameSync(`${path}.${process.pid}`, path);
    }
    return (JSON.parse(readFileSync(path, "utf8")) as { passed: string[] }).passed;
  };
}
