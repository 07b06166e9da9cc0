// The library's public functions and objects. An entry point of the package gives it its surroundings.
import { DISPOSE, Handle } from "./bridge.ts";
import { Call, Manner } from "./calls.ts";
import type { Session } from "./session.ts";
import { calling, type Driver } from "./driver.ts";
import { PythonError } from "./errors.ts";
import { Interpreter } from "./interpreter.ts";
import { LimitError } from "./limits.ts";
import { CALL_OPTIONS, checkOptions, FORK_OPTIONS, PYTHON_OPTIONS, RUN_OPTIONS } from "./options.ts";
import { createWithPackages } from "./packages.ts";
import type { Surroundings } from "./surroundings.ts";
import type {
  CallContext,
  Caller,
  CallRequest,
  Files,
  ForkOptions,
  Globals,
  Python,
  PythonFunction,
  PythonOptions,
  RunOptions,
} from "./types.ts";

type Target = string | PythonFunction | CallRequest;

const interpreters = new WeakMap<Driver, Interpreter>();

/** Code in a template literal is often indented as a whole. */
function tidySource(code: string): string {
  if (code.startsWith("\ufeff")) code = code.slice(1);
  const margin = /^[ \t]*(?=[^\s#])/m.exec(code)?.[0];
  return margin ? code.replace(new RegExp(`^${margin}`, "gm"), "") : code;
}

function checkName(name: unknown, what: string): void {
  if (typeof name !== "string") throw new TypeError(`${what} must be a string`);
}

function promised<T>(action: () => unknown): Promise<T> {
  try {
    return Promise.resolve(action() as T);
  } catch (error) {
    return Promise.reject(error as Error);
  }
}

abstract class Entrance implements Caller {
  readonly #interpreter: Interpreter;
  readonly #driver: Driver;
  readonly #session: Session | undefined;

  /** Calls nest in `session` for as long as that is under way. */
  constructor(interpreter: Interpreter, session?: Session) {
    this.#interpreter = interpreter;
    this.#driver = interpreter.driver;
    this.#session = session;
  }

  #perform(call: Call): unknown {
    return this.#driver.perform(call, this.#session === this.#driver.session);
  }

  #run(code: string, options: RunOptions | undefined, manner: Manner): unknown {
    checkName(code, "the code to run");
    if (options !== undefined) checkOptions(options, RUN_OPTIONS);
    const args = [tidySource(code), options?.filename ?? "<python>", options?.inputs && { ...options.inputs }];
    return this.#perform(this.#driver.helper("run", args, manner, options));
  }

  #call(target: Target, args: unknown[], manner: Manner): unknown {
    const driver = this.#driver;
    if (typeof target === "string" || typeof target === "function")
      return driver.call(target, args, manner, this.#session);
    if (typeof target !== "object" || !target?.name || args.length)
      throw new TypeError("call takes a function's name and its arguments, or else one object with `name` and `args`");
    checkOptions(target, CALL_OPTIONS);
    const { name, args: positional = [], kwargs, inputs } = target;
    if (inputs)
      return this.#perform(
        driver.helper("call_with_inputs", [name, positional, { ...kwargs }, { ...inputs }], manner, target),
      );
    return this.#perform(new Call(driver.bridge.encode([false, name, { ...kwargs }], positional), manner, target));
  }

  run<T>(code: string, options?: RunOptions): Promise<T> {
    return promised(() => this.#run(code, options, Manner.Asynchronous));
  }

  runSync<T>(code: string, options?: RunOptions): T {
    return this.#run(code, options, Manner.Synchronous) as T;
  }

  call<T>(target: Target, ...args: unknown[]): Promise<T> {
    return promised(() => this.#call(target, args, Manner.Asynchronous));
  }

  callSync<T>(target: Target, ...args: unknown[]): T {
    return this.#call(target, args, Manner.Synchronous) as T;
  }

  get globals(): Globals {
    const driver = this.#driver;
    const ask = (helper: string, name: string, ...rest: unknown[]): unknown => {
      checkName(name, "the name of a global");
      return driver.perform(driver.helper(helper, [name, ...rest]), true);
    };
    return {
      get: <T>(name: string) => (ask("get_global", name) as T[])[0],
      set: (name, value) => void ask("set_global", name, value),
    };
  }

  get files(): Files {
    const filesFor = (path: string): Files => (checkName(path, "a path"), this.#interpreter.files);
    return { read: (path) => filesFor(path).read(path), write: (path, data) => filesFor(path).write(path, data) };
  }
}

class Context extends Entrance implements CallContext {
  readonly #session: Session;

  constructor(interpreter: Interpreter, session: Session) {
    super(interpreter, session);
    this.#session = session;
  }

  get signal(): AbortSignal {
    const { budget } = this.#session;
    return budget.hasFailed
      ? AbortSignal.abort(budget.failure)
      : (this.#session.stopped ??= new AbortController()).signal;
  }
}

class PythonInterpreter extends Entrance implements Python {
  readonly #interpreter: Interpreter;

  constructor(interpreter: Interpreter) {
    super(interpreter);
    this.#interpreter = interpreter;
    interpreters.set(interpreter.driver, interpreter);
  }

  static readonly interpreterOf = (python: Python): Interpreter => (python as PythonInterpreter).#interpreter;

  snapshot(): Uint8Array {
    return this.#interpreter.snapshot();
  }

  fork(options: ForkOptions = {}): Python {
    checkOptions(options, FORK_OPTIONS);
    return new PythonInterpreter(this.#interpreter.fork(options));
  }

  dispose(): void {
    this.#interpreter.driver.dispose();
  }

  declare [Symbol.dispose]: () => void;
}
PythonInterpreter.prototype[DISPOSE] = PythonInterpreter.prototype.dispose;

// The bundle is minified, and these are the names that users see in a console.
for (const [name, type] of Object.entries({ PythonError, LimitError, Python: PythonInterpreter, PythonHandle: Handle }))
  Object.defineProperty(type, "name", { value: name });

/** For Krait's own tools. */
export const { interpreterOf } = PythonInterpreter;

function currentCall(): CallContext {
  if (!calling?.isInHostFunction)
    throw new Error("currentCall() works only in a host function, before its first await");
  return new Context(interpreters.get(calling)!, calling.session!);
}

export function libraryFor(surroundings: Surroundings) {
  async function create(options: PythonOptions, signal?: AbortSignal): Promise<Interpreter> {
    checkOptions(options, PYTHON_OPTIONS);
    const assets = await surroundings.loadAssets(options.wasmModule, options.preload);
    if (options.packages?.length) return createWithPackages(surroundings, assets, options, signal);
    return Interpreter[options.snapshot ? "restore" : "create"](surroundings, assets, options);
  }

  async function createPython(options: PythonOptions = {}): Promise<Python> {
    return new PythonInterpreter(await create(options));
  }

  async function run<T>(code: string, options: PythonOptions & RunOptions = {}): Promise<T> {
    checkOptions(options, { ...PYTHON_OPTIONS, ...RUN_OPTIONS });
    const { inputs, filename, signal, ...rest } = options;
    const interpreter = await create(rest, signal);
    try {
      return await new PythonInterpreter(interpreter).run<T>(code, { inputs, filename, signal });
    } finally {
      // A function or a handle that came out needs its interpreter, which then goes when they do.
      if (!interpreter.driver.bridge.liveHandles) interpreter.driver.dispose();
    }
  }

  return { createPython, run, currentCall, PythonError, LimitError };
}
