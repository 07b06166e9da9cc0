// Races Krait against Pyodide on the project's benchmark programs, one at a time.
import { compare, type Row } from "../bench/report.ts";
import { byId, duration, element } from "./dom.ts";
import type { Heat, HeatResult, Timing } from "./messages.ts";

const ENGINES = ["krait", "pyodide"];
const TITLES: Record<string, string> = { krait: "Krait", pyodide: "Pyodide" };
const CALLS = 4;
/** A short race takes every tenth program. */
const STRIDE = 10;

const [button, status, verdict, lanes] = ["start-race", "race-status", "verdict", "lanes"].map((id) => byId(id));
let workers: Worker[] | undefined;

function runHeat(worker: Worker, heat: Heat): Promise<Timing> {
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

const startRacer = (name: string): Worker => new Worker("workers/racer.js", { type: "module", name });

/** Gives the programs that are left out, because Pyodide failed on them. */
async function race(racers: Worker[]): Promise<string[]> {
  const all = Object.entries((await (await fetch("programs.json")).json()) as Record<string, string>);
  const programs = all.filter((_, index) => byId<HTMLInputElement>("all-programs").checked || index % STRIDE === 0);
  const [first, warm]: Row[][] = [[], []];
  const leftOut: string[] = [];
  for (const [number, [name, source]] of programs.entries()) {
    const runOn = (index: number): Promise<Timing> => {
      status.textContent = `${number + 1} of ${programs.length}: ${name} on ${TITLES[ENGINES[index]]}…`;
      return runHeat(racers[index], { source, calls: CALLS });
    };
    const krait = await runOn(0);
    const pyodide = await runOn(1).catch((error: string) => {
      // Freeing a long chain of objects overflows a worker's stack, after which Pyodide cannot be used.
      if (!error.includes("Maximum call stack")) throw error;
      racers[1].terminate();
      racers[1] = startRacer("pyodide");
      leftOut.push(name);
    });
    if (!pyodide) continue;
    if (krait.result !== pyodide.result) throw new Error(`the two give different results for ${name}`);
    const rowOf = (timeOf: (milliseconds: number[]) => number): Row => ({
      name,
      times: { krait: timeOf(krait.milliseconds), pyodide: timeOf(pyodide.milliseconds) },
    });
    first.push(rowOf(([once]) => once));
    warm.push(rowOf(([, ...later]) => Math.min(...later)));
    draw(first, warm);
  }
  return leftOut;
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
    workers = ENGINES.map(startRacer);
    race(workers).then(
      (leftOut) => {
        const remark = leftOut.length ? ` Left out, as Pyodide ran out of stack: ${leftOut.join(", ")}.` : "";
        end(`Done. Geometric means; warm is the best of ${CALLS - 1} later calls.${remark}`);
      },
      (error) => end(`The race failed: ${String(error)}`),
    );
  };
}
