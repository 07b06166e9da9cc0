// An edge host: no new Wasm, little memory, and a clock that stands still while code runs.
import type { Surroundings } from "../embed/surroundings.ts";
import { CONSOLE } from "../web/surroundings.ts";

export const EDGE: Omit<Surroundings, "build" | "loadAssets"> = {
  ...CONSOLE,
  nextTurn: (callback) => void setTimeout(callback, 0),
  areShortLived: true,
  // No time limit can end a loop here. The steps are about a second of ordinary interpreted code.
  limits: { maxMemoryBytes: 64 << 20, maxSteps: 50_000_000 },
};
