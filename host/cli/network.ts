// HTTP for the command. Its own thread never returns to the event loop, so `fetch` runs on another: see fetcher.ts.
import { join } from "node:path";
import type { MessagePort, Worker } from "node:worker_threads";
import type { HttpRequest, Part } from "../network/exchange.ts";
import type { Transfer } from "../network/requests.ts";
import { loadBuiltin } from "../node/builtins.ts";

export interface Order {
  request: HttpRequest;
  /** Each message asks for a part within that many milliseconds, or is "cancel". */
  port: MessagePort;
  /** Counts the parts that have been sent. */
  sent: Int32Array;
}

/** Other threads of the script, and Ctrl-C, wait for at most this long. */
const LONGEST_BLOCK_MS = 5;

let fetcher: Worker | undefined;

export function startTransfer(request: HttpRequest, directory: string): Transfer {
  const { MessageChannel, receiveMessageOnPort, Worker } = loadBuiltin("node:worker_threads");
  const { port1: own, port2: port } = new MessageChannel();
  const sent = new Int32Array(new SharedArrayBuffer(4));
  let received = 0;
  let hasAsked = false;
  fetcher ??= new Worker(join(directory, "fetcher.js"), { execArgv: [], stdout: true, stderr: true });
  fetcher.postMessage({ request, port, sent } satisfies Order, [port]);
  return {
    poll(timeoutMs) {
      if (!hasAsked) own.postMessage(timeoutMs);
      hasAsked = Atomics.wait(sent, 0, received, LONGEST_BLOCK_MS) === "timed-out";
      if (hasAsked) return 0;
      received++;
      return receiveMessageOnPort(own)!.message as Part;
    },
    // Closing a port takes a turn of the event loop, so the other thread does it.
    cancel: () => own.postMessage("cancel"),
  };
}
