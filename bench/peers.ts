import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

/** An implementation of Python. `command` with `args` acts like `python` when run in `BENCH_FOLDER`. */
export interface Peer {
  name: string;
  command: string;
  args: string[];
  installed(): boolean;
}

export const BENCH_FOLDER = import.meta.dirname;

function onNode(name: string, args: string[], needs: string): Peer {
  return { name, command: process.execPath, args, installed: () => existsSync(join(BENCH_FOLDER, needs)) };
}

function native(name: string, variable: string, fallback: string): Peer {
  const chosen = process.env[variable];
  const command = chosen || fallback;
  // A path that the user gave counts as installed, so that a wrong one fails instead of being left out.
  return { name, command, args: [], installed: () => Boolean(chosen) || spawnSync(command, ["-V"]).status === 0 };
}

const PEERS = [
  onNode("krait", ["../dist/krait.js"], "../dist/krait.js"),
  onNode("no-jit", ["../dist/krait.js", "--no-jit"], "../dist/krait.js"),
  native("cpython", "KRAIT_CPYTHON", "python3.14"),
  native("pypy", "KRAIT_PYPY", "pypy3"),
  onNode("pyodide", ["--import", "tsx", "pyodide.ts"], "../node_modules/pyodide"),
];

/** The peers in a comma-separated list, in its order, or else all that are installed. */
export function choosePeers(list: string | undefined): Peer[] {
  if (list === undefined) {
    return PEERS.filter((peer) => {
      const installed = peer.installed();
      if (!installed) console.error(`${peer.name} is not installed; leaving it out`);
      return installed;
    });
  }
  return list.split(",").map((name) => {
    const peer = PEERS.find((candidate) => candidate.name === name);
    if (!peer) throw new Error(`no peer is called "${name}"; choose from ${PEERS.map((p) => p.name).join(", ")}`);
    if (!peer.installed()) throw new Error(`${name} is not installed`);
    return peer;
  });
}
