// One HTTP request over the engine's `fetch`, and its response a part at a time. host/python/_http.py reads the parts.
import { reasonOf } from "./failures.ts";

export interface HttpRequest {
  method: string;
  url: string;
  headers: [name: string, value: string][];
  body: Uint8Array<ArrayBuffer>;
  /** For a browser, which hides where a redirect leads. */
  mayGoAnywhere: boolean;
}

export type Part =
  | [kind: "head", status: number, reason: string, headers: [name: string, value: string][]]
  /** Empty at the end. */
  | [kind: "body", bytes: Uint8Array]
  | [kind: "failure", code: string, message: string];

/** `fetch` frames a message itself. A script's `Host` could reach another site at an allowed address. */
const FRAMING = /^(host|connection|content-length|transfer-encoding|keep-alive|upgrade|expect|te|trailer)$/i;
/** `fetch` has undone these. */
const DECODED = /^((x-)?gzip|deflate|br)(\s*,\s*((x-)?gzip|deflate|br))*$/i;
const LONGEST_TIMER_MS = 0x7fffffff;

function headOf({ status, statusText, headers, body }: Response): Part {
  const isDecoded = body !== null && DECODED.test(headers.get("content-encoding") ?? "");
  const stale = ["transfer-encoding", ...(isDecoded ? ["content-encoding", "content-length"] : [])];
  const kept: [string, string][] = [];
  headers.forEach((value, name) => stale.includes(name) || kept.push([name, value]));
  return ["head", status, statusText, kept];
}

export class Exchange {
  private readonly stopper = new AbortController();
  private reader: ReadableStreamDefaultReader<Uint8Array> | null | undefined;

  constructor(private readonly request: HttpRequest) {}

  /** A redirect comes back to Python, so that the next request is checked like the first. */
  private async begin(): Promise<Part> {
    const { method, url, headers, body, mayGoAnywhere } = this.request;
    const followsItself = mayGoAnywhere && "location" in globalThis && "XMLHttpRequest" in globalThis;
    const response = await fetch(url, {
      method,
      headers: headers.filter(([name]) => !FRAMING.test(name)),
      body: body.length ? body : undefined,
      redirect: followsItself ? "follow" : "manual",
      credentials: "omit",
      signal: this.stopper.signal,
    });
    if (response.type === "opaqueredirect")
      return ["failure", "EACCES", "the browser hides where this redirect leads, so allowHosts cannot be checked"];
    this.reader = response.body?.getReader() ?? null;
    return headOf(response);
  }

  private async read(): Promise<Part> {
    for (;;) {
      const bytes = (await this.reader?.read())?.value;
      if (bytes?.length !== 0) return ["body", bytes ?? new Uint8Array(0)];
    }
  }

  /** It never rejects. */
  async next(timeoutMs: number | null): Promise<Part> {
    const timer =
      timeoutMs === null ? undefined : setTimeout(() => this.cancel(), Math.min(timeoutMs, LONGEST_TIMER_MS));
    try {
      return await (this.reader === undefined ? this.begin() : this.read());
    } catch (error) {
      if (this.stopper.signal.aborted) return ["failure", "timeout", "timed out"];
      const { code = "", message } = reasonOf(error);
      return ["failure", code, message];
    } finally {
      clearTimeout(timer);
    }
  }

  cancel(): void {
    this.stopper.abort();
  }
}
