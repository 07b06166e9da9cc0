// The host's side of an HTTP request that Python makes: who may be asked, and how the answer is waited for.
import type { HostObject, Maker } from "../builtins/objects.ts";
import { PythonException } from "../builtins/values.ts";
import { LINUX_ERRORS } from "../system/errors.ts";
import type { Waiting } from "../system/tickets.ts";
import { Exchange, type HttpRequest, type Part } from "./exchange.ts";

export interface Transfer {
  /** Gives the next part, or else a ticket to wait for, or 0 to ask again soon. */
  poll(timeoutMs: number | null): Part | number;
  cancel(): void;
}

/** About what the engine buffers for a connection. */
const CONNECTION_SIZE = 1 << 20;
const STEPS_PER_REQUEST = 2000;
const HOST_PATTERN = /^(\*\.)?(\[[\da-f:.]+\]|[^\s/\\:@?#*[\]]+)(?::(\d{1,5}))?$/i;

export function isHostPattern(pattern: unknown): boolean {
  const name = typeof pattern === "string" && HOST_PATTERN.exec(pattern)?.[2];
  return pattern === "*" || (!!name && URL.canParse(`http://${name}`));
}

/** The names are compared as the URL parser spells them, which is also what `fetch` connects to. */
function matches(pattern: string, { hostname, port, protocol }: URL): boolean {
  if (pattern === "*") return true;
  const [, wildcard, name, wantedPort] = HOST_PATTERN.exec(pattern)!;
  const wanted = new URL(`http://${name}`).hostname;
  if (wantedPort && Number(wantedPort) !== Number(port || (protocol === "https:" ? 443 : 80))) return false;
  return wildcard ? hostname.endsWith(`.${wanted}`) : hostname === wanted;
}

function refuse(message: string): never {
  throw new PythonException("OSError", [LINUX_ERRORS.EACCES[0], message]);
}

/** Makes the host objects of the kind "http". */
export function requestMaker(allowHosts: readonly string[], start: (request: HttpRequest) => Transfer): Maker {
  return (method: string, address: string, headers: HttpRequest["headers"], body: HttpRequest["body"]) => {
    if (!/^https?:\/\//.test(address) || !URL.canParse(address) || !(body instanceof Uint8Array))
      return "this is not a valid HTTP request";
    const url = new URL(address);
    if (!allowHosts.some((pattern) => matches(pattern, url))) refuse(`${url.host} is not among the allowed hosts`);
    let transfer: Transfer | undefined;
    return {
      size: CONNECTION_SIZE + 2 * (body.length + JSON.stringify([method, address, headers]).length),
      run(_, timeoutMs: number | null) {
        const steps = transfer ? 0 : STEPS_PER_REQUEST;
        transfer ??= start({ method, url: url.href, headers, body, mayGoAnywhere: allowHosts.includes("*") });
        return [steps, transfer.poll(timeoutMs)];
      },
      close: () => transfer?.cancel(),
    } satisfies HostObject;
  };
}

/** For the library, where the event loop runs while Python waits. */
export function startTransfer(request: HttpRequest, waits: Waiting): Transfer {
  const exchange = new Exchange(request);
  let ready: Part | undefined;
  /** Not 0 while a part is on its way. */
  let ticket = 0;
  return {
    poll(timeoutMs) {
      const part = ready;
      ready = undefined;
      if (part) return part;
      if (!waits.canWait)
        throw new PythonException("RuntimeError", ["a synchronous call cannot wait for HTTP: use run() or call()"]);
      // The ticket of a call that was stopped is void, so each wait has a new one.
      const former = ticket;
      ticket = waits.tickets.begin();
      if (former) queueMicrotask(() => waits.tickets.end(former));
      else {
        void exchange.next(timeoutMs).then((next) => {
          const ended = ticket;
          [ready, ticket] = [next, 0];
          waits.tickets.end(ended);
        });
      }
      return ticket;
    },
    cancel() {
      exchange.cancel();
      waits.tickets.disown(ticket);
    },
  };
}
