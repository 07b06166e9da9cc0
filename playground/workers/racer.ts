// Times benchmark programs on the engine that the worker is named after.
import type { Heat, HeatResult } from "../messages.ts";
import { run } from "./krait.ts";

const PYODIDE = "../pyodide/pyodide.mjs";

/** Its last expression gives JSON. Compiling the program and its imports are not timed. */
const timing = ({ source, calls }: Heat): string => `
import json, sys, time
program = sys.modules["program"] = type(sys)("program")
exec(bytes.fromhex("${[...new TextEncoder().encode(source)].map((byte) => byte.toString(16).padStart(2, "0")).join("")}"), vars(program))
milliseconds = []
for _ in range(${calls}):
    start = time.perf_counter()
    result = program.main()
    milliseconds.append((time.perf_counter() - start) * 1000)
json.dumps({"milliseconds": milliseconds, "result": ascii(result)})`;

let pyodide: Promise<{ runPython(source: string): string }> | undefined;

async function execute(source: string): Promise<string> {
  if (self.name === "krait") return run(source, { limits: { timeoutMs: Infinity } });
  pyodide ??= import(PYODIDE).then(({ loadPyodide }) => loadPyodide());
  return (await pyodide).runPython(source);
}

onmessage = async ({ data }: MessageEvent<Heat>) => {
  const result = await execute(timing(data)).then(JSON.parse, (error: unknown) => ({ error: String(error) }));
  postMessage(result satisfies HeatResult);
};
