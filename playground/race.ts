// Races Krait against Pyodide on the project's benchmark programs, one at a time.
import { compare, type Row } from "../bench/report.ts";
import { byId, duration, element } from "./dom.ts";
import type { Heat, HeatResult } from "./messages.ts";

const ENGINES = ["krait", "pyodide"];
const TITLES: Record<string, string> = { krait: "Krait", pyodide: "Pyodide" };
const CALLS = 4;
/** A short race takes every fourth program. */
const STRIDE = 10;

const [button, status, verdict, lanes] = ["start-race", "race-status", "verdict", "lanes"].map((id) => byId(id));
let workers: Worker[] | undefined;

function runHeat(worker: Worker, heat: Heat): Promise<{ milliseconds: number[]; result: string }> {
  worker.postMessage(heat);
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }: MessageEvent<HeatResult>) => ("error" in data ? reject(data.error) : resolve(data));
    worker.onerror = () => reject("a worker could not start");
  });
}

function draw(first: Row[], warm: Row[]): void {
  const longest = Math.max(...warm.flatMap(({ times }) => Object.values(times)));
  const cells = warm.flatMap(({ name, times }) => {
    const bars = ENGINES.map((engine) => {
      const bar = element("div", `bar ${engine}`, `${TITLES[engine]} ${duration(times[engine])}`);
      bar.style.setProperty("--share", String(times[engine] / longest));
      return bar;
    });
    const ratio = element("strong", "", `${(times.pyodide / times.krait).toFixed(1)}×`);
    return [element("span", "", name.replaceAll("_", " ")), element("div", "", ...bars), ratio];
  });
  lanes.replaceChildren(...cells);
  const [once, warmed] = [first, warm].map((rows) => compare(rows, ENGINES)[0].geometricMean.toFixed(1));
  verdict.textContent = `Krait runs at ${warmed}× Pyodide's speed once warm, and ${once}× on the first call.`;
  // For bench/browser.ts.
  lanes.dataset.rows = JSON.stringify({ first, warm });
}

async function race(racers: Worker[]): Promise<void> {
  const all = Object.entries((await (await fetch("programs.json")).json()) as Record<string, string>);
  const programs = all.filter((_, index) => byId<HTMLInputElement>("all-programs").checked || index % STRIDE === 0);
  const [first, warm]: Row[][] = [[], []];
  for (const [name, source] of programs) {
    const results = new Set<string>();
    for (const rows of [first, warm]) rows.push({ name, times: {} });
    for (const [index, engine] of ENGINES.entries()) {
      status.textContent = `${warm.length} of ${programs.length}: ${name} on ${TITLES[engine]}…`;
      const { milliseconds, result } = await runHeat(racers[index], { source, calls: CALLS });
      first.at(-1)!.times[engine] = milliseconds[0];
      warm.at(-1)!.times[engine] = Math.min(...milliseconds.slice(1));
      results.add(result);
    }
    if (results.size > 1) throw new Error(`the two give different results for ${name}`);
    draw(first, warm);
  }
}

function end(message: string): void {
  workers?.forEach((worker) => worker.terminate());
  workers = undefined;
  button.textContent = "Race Pyodide";
  status.textContent = message;
}

export function setUpRace(): void {
  button.onclick = () => {
    if (workers) return end("Stopped.");
    button.textContent = "Stop the race";
    verdict.textContent = lanes.textContent = "";
    workers = ENGINES.map((name) => new Worker("workers/racer.js", { type: "module", name }));
    race(workers).then(
      () => end(`Done. Geometric means; warm is the best of ${CALLS - 1} later calls.`),
      (error) => end(`The race failed: ${String(error)}`),
    );
  };
}
