// A static file server on loopback, with no special headers.
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, posix } from "node:path";

const TYPES: Record<string, string> = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".mjs": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Returns true if it has answered the request itself. */
export type Interceptor = (request: IncomingMessage, response: ServerResponse) => boolean | void;

export interface Served {
  origin: string;
  close(): void;
}

export async function serve(folder: string, port = 0, intercept?: Interceptor): Promise<Served> {
  const server = createServer(async (request, response) => {
    if (intercept?.(request, response)) return;
    try {
      const path = posix.normalize(decodeURIComponent(request.url!.split("?")[0]).replaceAll("\\", "/"));
      if (!path.startsWith("/")) throw new Error("not a path");
      const file = join(folder, path.endsWith("/") ? `${path}index.html` : path);
      const contents = await readFile(file);
      response.writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" }).end(contents);
    } catch {
      response.writeHead(404).end("not found");
    }
  });
  await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, "127.0.0.1", resolve));
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  };
}
