// The terminal's modes, for host/python/termios.py. Node has only a raw mode, so the ones between are made from that.
import type { ReadStream } from "node:tty";
import type { Maker } from "../builtins/objects.ts";
import { loadBuiltin } from "./builtins.ts";
import { SystemError } from "../system/errors.ts";
import { interruptSelf } from "./interrupts.ts";

export type Mode = [echoes: boolean, editsLines: boolean, hasSignals: boolean, mapsReturn: boolean];

const enum Key {
  Interrupt = 3,
  EndOfInput = 4,
  Backspace = 8,
  Newline = 10,
  Return = 13,
  KillLine = 21,
  Delete = 127,
}

/** Undefined while the system's own line editing is in use. */
let mode: Mode | undefined;
let stream: ReadStream | undefined;
/** The line that is being typed, and what is ready to be read. */
let line: number[] = [];
let ready: number[] = [];

function setMode(wanted: Mode): void {
  const { isatty, ReadStream } = loadBuiltin("node:tty");
  const isUsual = wanted.every(Boolean);
  if (isUsual && !stream) return;
  // Node puts the terminal back as it found it when the process ends.
  stream ??= isatty(0) ? process.stdin : new ReadStream(loadBuiltin("node:fs").openSync("/dev/tty", "r"));
  stream.setRawMode(!isUsual);
  mode = isUsual ? undefined : wanted;
}

export const terminalMaker: Maker = () => ({
  size: 0,
  run: (_, ...wanted: Mode) => [0, void setMode(wanted)],
});

export const isEmulating = (): boolean => mode !== undefined || ready.length > 0;

/** Returns whether the input has ended. */
function take(key: number, [echoes, editsLines, hasSignals, mapsReturn]: Mode): boolean {
  if (key === Key.Interrupt && hasSignals) {
    [line, ready] = [[], []];
    interruptSelf();
    throw new SystemError("EINTR");
  }
  if (key === Key.Return && mapsReturn) key = Key.Newline;
  if (echoes) loadBuiltin("node:fs").writeSync(2, Uint8Array.of(key));
  if (!editsLines) ready.push(key);
  else if (key === Key.KillLine) line = [];
  else if (key === Key.Delete || key === Key.Backspace) while (line.pop()! >> 6 === 0b10);
  else if (key === Key.EndOfInput && !line.length) return true;
  else {
    if (key !== Key.EndOfInput) line.push(key);
    if (key === Key.Newline || key === Key.EndOfInput) [line, ready] = [[], ready.concat(line)];
  }
  return false;
}

/** Reads as the system would in the present mode. Nothing is taken from the terminal before it is asked for. */
export function readKeys(target: Uint8Array, readRaw: (target: Uint8Array) => number): number {
  while (mode && !ready.length) {
    const keys = new Uint8Array(mode[1] ? 1 : target.length);
    const count = readRaw(keys);
    if (!count || keys.subarray(0, count).some((key) => take(key, mode!))) break;
  }
  const keys = ready.splice(0, target.length);
  target.set(keys);
  return keys.length;
}
