import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";
import { COMMON_OPTIONS, COMMON_USAGE, chooseNames, runCommand, writeJson } from "./command.ts";
import { BENCH_FOLDER, choosePeers, type Peer } from "./peers.ts";
import { formatCells } from "./report.ts";

const USAGE = `Usage: npm run bench:memory -- [options] [part of a case's name...]
Measures how far a list of a million objects raises the peak memory of a fresh process. It needs Linux.
${COMMON_USAGE}
Here the default peers are krait and cpython.`;

function ask(peer: Peer, ...args: string[]): string {
  return execFileSync(peer.command, [...peer.args, "memory.py", ...args], { cwd: BENCH_FOLDER, encoding: "utf8" });
}

function main(): void {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: COMMON_OPTIONS });
  if (values.help) return console.log(USAGE);
  const peers = choosePeers(values.peers ?? "krait,cpython");
  const peerNames = peers.map((peer) => peer.name);
  const rows = chooseNames(ask(peers[0]).trim().split(","), positionals).map((name) => ({
    name,
    mebibytes: peers.map((peer) => Number(ask(peer, name))),
  }));
  const cells = rows.map(({ name, mebibytes }) => [
    name,
    ...mebibytes.map((size) => size.toFixed(1)),
    ...mebibytes.slice(1).map((size) => `${((100 * mebibytes[0]) / size).toFixed(0)}%`),
  ]);
  console.log(formatCells([["MiB", ...peerNames, ...peerNames.slice(1).map((name) => `of ${name}`)], ...cells]));
  writeJson(values.json, { peers: peerNames, rows });
}

await runCommand(main);
