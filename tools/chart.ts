// Draws the README's chart from what `npm run bench -- --json FILE` wrote. Usage: npm run chart -- FILE [OUT.svg]
import { readFileSync, writeFileSync } from "node:fs";
import type { Comparison } from "../bench/report.ts";

const TITLES: Record<string, string> = {
  krait: "Krait",
  "no-jit": "Krait, no JIT",
  cpython: "CPython 3.14",
  pypy: "PyPy",
  pyodide: "Pyodide",
};
const [WIDTH, LEFT, RIGHT, TOP, ROW] = [760, 130, 130, 66, 44];

const STYLE = `text { font: 14px system-ui, sans-serif; fill: #1f2128 } .small { font-size: 12px; fill: #666a75 }
  .title { font-weight: 600 } rect { fill: #8b909e } rect.own { fill: #f2b211 } rect.page { fill: #fff }
  @media (prefers-color-scheme: dark) { text { fill: #e5e6ea } .small { fill: #969bab } rect.page { fill: #1b1d23 } }`;

const [input, output = "docs/speed.svg"] = process.argv.slice(2);
if (!input) throw new Error("usage: npm run chart -- FILE [OUT.svg]");
const { peers, first, warm } = JSON.parse(readFileSync(input, "utf8")) as { peers: string[] } & Record<
  "first" | "warm",
  Comparison[]
>;

const titleOf = (peer: string): string => (TITLES[peer] ?? peer).replace(/[<&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const baseline = peers.includes("cpython") ? "cpython" : peers.at(-1)!;

/** A comparison says how many times faster the first peer is. */
function speedOf(comparisons: Comparison[], peer: string): number {
  const time = (name: string): number =>
    name === peers[0] ? 1 : comparisons.find((each) => each.peer === name)!.geometricMean;
  return time(baseline) / time(peer);
}

const lanes = peers.map((peer) => ({ peer, speeds: [speedOf(warm, peer), speedOf(first, peer)] }));
lanes.sort((a, b) => b.speeds[0] - a.speeds[0]);
const scale = (WIDTH - LEFT - RIGHT) / Math.max(...lanes.flatMap(({ speeds }) => speeds));

const shapes = lanes.flatMap(({ peer, speeds }, index) => {
  const [top, kind] = [TOP + index * ROW, titleOf(peer).startsWith("Krait") ? "own" : "peer"];
  const [warmWidth, firstWidth] = speeds.map((speed) => Math.round(speed * scale));
  return [
    `<text x="${LEFT - 12}" y="${top + 19}" text-anchor="end">${titleOf(peer)}</text>`,
    `<rect class="${kind}" x="${LEFT}" y="${top}" width="${warmWidth}" height="18" rx="3"/>`,
    `<text class="title" x="${LEFT + warmWidth + 8}" y="${top + 14}">${speeds[0].toFixed(2)}×</text>`,
    `<rect class="${kind}" x="${LEFT}" y="${top + 21}" width="${firstWidth}" height="9" rx="3" opacity="0.5"/>`,
    `<text class="small" x="${LEFT + firstWidth + 8}" y="${top + 30}">${speeds[1].toFixed(2)}× first call</text>`,
  ];
});
const height = TOP + lanes.length * ROW + 6;
const svg = [
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" role="img">`,
  `<style>${STYLE}</style>`,
  `<rect class="page" width="${WIDTH}" height="${height}" rx="10"/>`,
  `<text class="title" x="20" y="28">Speed once warm, with ${titleOf(baseline)} as 1</text>`,
  `<text class="small" x="20" y="46">Geometric mean of ${warm[0].cases} programs. Longer is faster.</text>`,
  ...shapes,
  "</svg>\n",
];
writeFileSync(output, svg.join("\n"));
