// The thread that runs `fetch` for the command. See network.ts.
import { parentPort } from "node:worker_threads";
import { Exchange } from "../network/exchange.ts";
import type { Order } from "./network.ts";

parentPort!.on("message", ({ request, port, sent }: Order) => {
  const exchange = new Exchange(request);
  port.on("message", (message: number | null | "cancel") => {
    if (message === "cancel") {
      exchange.cancel();
      return port.close();
    }
    void exchange.next(message).then((part) => {
      port.postMessage(part);
      Atomics.add(sent, 0, 1);
      Atomics.notify(sent, 0);
    });
  });
});
