// Wheels, and an index on loopback that serves them.
import { createHash } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import https from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { zipSync } from "fflate";
import { onTestFinished } from "vitest";

export interface TestWheel {
  filename: string;
  bytes: Uint8Array;
  /** For its link in the index. */
  attributes?: string;
  hash?: string;
}

export const sha256 = (data: string | Uint8Array, encoding: "hex" | "base64url" = "hex") =>
  createHash("sha256").update(data).digest(encoding);

/** `unrecorded` files are added after the record is made. */
export function wheel(title: string, { needs = [], files = undefined, tag = "py3-none-any", unrecorded = {} } = {}) {
  const [name, version] = title.split(" ");
  const info = `${name}-${version}.dist-info`;
  const all: Record<string, string> = {
    ...(files ?? { [`${name}/__init__.py`]: `version = "${version}"\n` }),
    [`${info}/METADATA`]: `Name: ${name}\r\nVersion: ${version}\r\n${needs.map((each) => `Requires-Dist: ${each}\r\n`).join("")}\r\nRequires-Dist: prose\r\n`,
    [`${info}/WHEEL`]: `Wheel-Version: 1.0\nTag: ${tag}\n`,
  };
  const rows = Object.entries(all).map(
    ([path, text]) => `${path},sha256=${sha256(text, "base64url")},${text.length}\n`,
  );
  const entries = Object.entries({ ...all, [`${info}/RECORD`]: `${rows.join("")}${info}/RECORD,,\n`, ...unrecorded });
  const bytes = zipSync(Object.fromEntries(entries.map(([path, text]) => [path, Buffer.from(text)])));
  return { filename: `${name}-${version}-${tag}.whl`, bytes } as TestWheel;
}

/** Gives the server's origin. */
export async function serve(listener: RequestListener, credentials?: https.ServerOptions): Promise<string> {
  const server = credentials ? https.createServer(credentials, listener) : createServer(listener);
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void (server.closeAllConnections(), server.close()));
  return `${credentials ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

export async function serveIndex(wheels: TestWheel[], format: "html" | "json" = "html") {
  const downloads: string[] = [];
  const origin = await serve(({ url }, response) => {
    const [, folder, name] = url!.split("/");
    if (folder === "files") downloads.push(name);
    const file = wheels.find(({ filename }) => filename === name);
    const links = wheels
      .filter(({ filename }) => filename.split("-")[0].replaceAll("_", "-") === name)
      .map((each) => ({ ...each, url: `../../files/${each.filename}`, hash: each.hash ?? sha256(each.bytes) }));
    if (file) response.end(file.bytes);
    else if (!links.length) response.writeHead(404).end();
    else if (format === "html")
      response.end(
        links.map(({ url, hash, attributes = "" }) => `<a href="${url}#sha256=${hash}" ${attributes}>x</a>`).join(),
      );
    else {
      const files = links.map(({ filename, url, hash }) => ({ filename, url, hashes: { sha256: hash } }));
      response.setHeader("content-type", "application/vnd.pypi.simple.v1+json").end(JSON.stringify({ files }));
    }
  });
  return { origin, url: `${origin}/simple`, downloads };
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "krait packages "));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function contentsOf(folder: string): Record<string, string | null> {
  const read = (path: string) => (statSync(path).isFile() ? readFileSync(path, "latin1") : null);
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return Object.fromEntries(names.map((name) => [name, read(join(folder, name))]));
}
