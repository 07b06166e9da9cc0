// Runs the playground's programs, each in a fresh interpreter, and answers the inspector.
import type { Python, PythonFunction } from "../../host/embed/types.ts";
import INSPECTOR from "../inspector.py";
import type { Failure, FromPython, Inspected, ToPython, Written } from "../messages.ts";
import { MAX_LENGTH, MAX_PARTS } from "../messages.ts";
import { _interpreterOf, createPython, PythonError } from "./krait.ts";

const MAX_BYTES_SHOWN = 160;
const LOAD_TOOLS = "lambda source: (namespace := {}, exec(source, namespace))[0]['TOOLS']";

const send = (message: FromPython): void => postMessage(message);

let python: Python;
let tools: Record<"listing" | "describe" | "release", PythonFunction>;
let stopper = new AbortController();
let giveLine: ((text: string | null) => void) | undefined;
let unsent: Written[] = [];
/** Output waits while the page is busy with the last, so that a flood cannot freeze it. */
let isPageBusy = false;

function flush(): void {
  if (unsent.length) send({ kind: "written", parts: unsent });
  isPageBusy = unsent.length > 0;
  unsent = [];
}

function write(kind: Written[0], text: string): void {
  const last = unsent.at(-1);
  if (last?.[0] === kind) last[1] += text;
  else unsent.push([kind, text]);
  if (last && last[1].length > 4 * MAX_LENGTH) last[1] = last[1].slice(-2 * MAX_LENGTH);
  if (unsent.length > 4 * MAX_PARTS) unsent = unsent.slice(-2 * MAX_PARTS);
  if (!isPageBusy) flush();
}

async function start(): Promise<void> {
  python?.dispose();
  python = await createPython({
    stdout: (text) => write("output", text),
    stderr: (text) => write("error", text),
    stdin(prompt) {
      flush();
      send({ kind: "ask", prompt });
      return new Promise((resolve) => (giveLine = resolve));
    },
    argv: ["main.py"],
    limits: { timeoutMs: Infinity },
  });
  tools = await python.call(await python.run(LOAD_TOOLS), INSPECTOR);
}

function failureOf(error: unknown): Failure | undefined {
  if (!(error instanceof PythonError)) return { summary: String(error), traceback: `${String(error)}\n` };
  if (error.exitCode === 0) return undefined;
  const { type, message, traceback, filename, frames } = error;
  const place = filename === "main.py" ? error : frames.findLast((frame) => frame.filename === "main.py");
  return { summary: `${type}: ${message}`, traceback, line: place?.line, column: place?.column };
}

async function run(source: string): Promise<void> {
  const { signal } = (stopper = new AbortController());
  let began = performance.now();
  let failure: Failure | undefined;
  try {
    await (started = started.then(start, start));
    began = performance.now();
    const log = (message: string): void => send({ kind: "jit", message, milliseconds: performance.now() - began });
    _interpreterOf(python).driver.runtime!.jitOptions = { isEager: false, log };
    await python.run(source, { filename: "main.py", signal });
  } catch (error) {
    if (!signal.aborted) failure = failureOf(error);
  }
  flush();
  send({ kind: "ended", milliseconds: performance.now() - began, wasStopped: signal.aborted, failure });
}

async function inspect(expression: string): Promise<Inspected | string> {
  try {
    const { size, ...object } = await tools.describe(expression);
    const value = BigInt.asUintN(64, BigInt(object.value));
    const { runtime } = _interpreterOf(python).driver;
    const bytes = value & 3n ? undefined : runtime!.bytes(Number(value), Math.min(size, MAX_BYTES_SHOWN)).slice();
    tools.release();
    return { ...object, value, bytes };
  } catch (error) {
    return failureOf(error)?.summary ?? "SystemExit";
  }
}

let started = start();
started.then(
  () => send({ kind: "ready" }),
  (error) => send({ kind: "ended", milliseconds: 0, wasStopped: false, failure: failureOf(error) }),
);

// The inspector's calls nest in a run that is under way, which is how it shows a program while it works.
onmessage = async ({ data }: MessageEvent<ToPython>) => {
  if (data.kind === "run") return run(data.source);
  if (data.kind === "shown") return flush();
  if (data.kind === "stop") return stopper.abort();
  if (data.kind === "line") return giveLine?.(data.text);
  await started;
  if (data.kind === "inspect") return send({ kind: "inspected", object: await inspect(data.expression) });
  try {
    send({ kind: "listing", listing: await tools.listing(data.name) });
  } catch {
    // The run that it nested in has been stopped. The page asks again when that has ended.
  }
};
