// Serves a Worker's folder with workerd on loopback. Files become modules by their extensions, as Wrangler has it.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join } from "node:path";
import type { Served } from "./serve.ts";

const KINDS: Record<string, string> = { ".js": "esModule", ".wasm": "wasm", ".bin": "data" };

/** The Worker can reach no network. */
export async function serveWorker(folder: string, main: string): Promise<Served & { pid: number }> {
  const { default: program } = createRequire(import.meta.url)("workerd") as { default: string };
  const others = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) => name !== main);
  const modules = [main, ...others]
    .filter((name) => extname(name) in KINDS)
    .map((name) => `(name = ${JSON.stringify(name)}, ${KINDS[extname(name)]} = embed ${JSON.stringify(name)})`);
  const configuration = `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      services = [
        (name = "main", worker = (modules = [${modules.join()}], compatibilityDate = "2025-01-01")),
        (name = "internet", network = (allow = [])),
      ],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
    );`;
  writeFileSync(join(folder, "workerd.capnp"), configuration);
  const child = spawn(program, ["serve", join(folder, "workerd.capnp"), "--control-fd=3"], {
    stdio: ["ignore", "inherit", "inherit", "pipe"],
  });
  const [message] = await Promise.race([once(child.stdio[3]!, "data"), once(child, "exit")]);
  if (!(message instanceof Buffer)) throw new Error(`workerd ended with status ${message}`);
  const { port } = JSON.parse(message.toString().split("\n")[0]) as { port: number };
  return { origin: `http://127.0.0.1:${port}`, pid: child.pid!, close: () => void child.kill("SIGKILL") };
}
