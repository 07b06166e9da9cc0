// Checks the library's options. A misspelt one throws, since it could otherwise leave a script less confined than meant.
import { isHostPattern } from "../network/requests.ts";
import type { CallSettings, PythonOptions } from "./types.ts";

type Check = [description: string, accepts: (value: unknown) => boolean];

const isText = (value: unknown): boolean => typeof value === "string";
const isFunction = (value: unknown): boolean => typeof value === "function";
const isObject = (value: unknown): value is object => typeof value === "object" && value !== null;
const isRecord = (value: unknown): value is object => isObject(value) && !(Symbol.iterator in value);
const isBytes = (value: unknown): boolean => isObject(value) && "byteLength" in value;

const RECORD: Check = ["an object", isRecord];
const STREAMS: Record<string, Check> = {
  stdout: ["a function", isFunction],
  stderr: ["a function", isFunction],
  stdin: ["a string, a function or null", (value) => value === null || isText(value) || isFunction(value)],
  limits: RECORD,
};

const isVariable = ([name, value]: [string, unknown]): boolean =>
  /^[^=\0]+$/.test(name) && (value === undefined || (typeof value === "string" && !value.includes("\0")));

export const FORK_OPTIONS: Record<string, Check> = {
  ...STREAMS,
  modules: RECORD,
  files: RECORD,
  mounts: ["an array", Array.isArray],
  allowHosts: [
    'an array of hosts such as "example.com", "*.example.com" or "localhost:8080"',
    (value) => Array.isArray(value) && value.every(isHostPattern),
  ],
  env: [
    "an object of strings, with no = in a name",
    (value) => isRecord(value) && Object.entries(value).every(isVariable),
  ],
  argv: ["an array of strings", (value) => Array.isArray(value) && value.every(isText)],
  jit: ['true, false or "eager"', (value) => typeof value === "boolean" || value === "eager"],
};

export const PYTHON_OPTIONS: Record<string, Check> = {
  ...FORK_OPTIONS,
  snapshot: ["a Uint8Array or an ArrayBuffer", isBytes],
  packages: [
    "an array of requirements, paths, URLs and bytes",
    (value) => Array.isArray(value) && value.every((each) => isText(each) || each instanceof URL || isBytes(each)),
  ],
  packageIndex: ["a string", isText],
  onPackageProgress: ["a function", isFunction],
  hashSeed: ["a whole number from 0 to 4294967295", (value) => typeof value === "number" && value >>> 0 === value],
  preload: ["an array of module names", (value) => Array.isArray(value) && value.every(isText)],
  wasmModule: ["a WebAssembly.Module", (value) => value instanceof WebAssembly.Module],
};

const SETTINGS: Record<string, Check> = {
  ...STREAMS,
  signal: ["an AbortSignal", (value) => isObject(value) && "aborted" in value],
  inputs: RECORD,
};

export const RUN_OPTIONS: Record<string, Check> = { ...SETTINGS, filename: ["a string", isText] };

export const CALL_OPTIONS: Record<string, Check> = {
  ...SETTINGS,
  name: ["a string or a function", (value) => isText(value) || isFunction(value)],
  args: ["an array", Array.isArray],
  kwargs: RECORD,
};

export function checkOptions(options: PythonOptions | CallSettings, checks: Record<string, Check>): void {
  if (!isRecord(options)) throw new TypeError("the options must be an object");
  for (const [name, value] of Object.entries(options)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(checks, name))
      throw new TypeError(`there is no option "${name}" here: use ${Object.keys(checks).sort().join(", ")}`);
    if (!checks[name][1](value)) throw new TypeError(`the option ${name} must be ${checks[name][0]}`);
  }
}
