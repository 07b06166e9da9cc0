// What browsers and edge hosts have in common.
import type { Surroundings } from "../embed/surroundings.ts";

const withoutEnding = (text: string): string => text.replace(/\n$/, "");

export const CONSOLE: Pick<Surroundings, "stdout" | "stderr"> = {
  stdout: (text) => console.log("%s", withoutEnding(text)),
  stderr: (text) => console.error("%s", withoutEnding(text)),
};

export const BROWSER: Omit<Surroundings, "build" | "loadAssets"> = {
  ...CONSOLE,
  // A timer would be put off by 4 ms, and by a second in a hidden tab.
  nextTurn(callback) {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => (port1.close(), callback());
    port2.postMessage(0);
  },
  // Blocking needs shared memory, and so special headers. The caller spins instead.
  sleep() {},
};
