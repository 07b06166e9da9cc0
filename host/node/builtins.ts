// The parts of Node that take milliseconds to load, and that most runs do without.

interface Builtins {
  "node:crypto": typeof import("node:crypto");
  "node:fs": typeof import("node:fs");
  "node:os": typeof import("node:os");
  "node:tty": typeof import("node:tty");
  "node:v8": typeof import("node:v8");
  "node:worker_threads": typeof import("node:worker_threads");
}

export interface Bindings {
  /** What Node's own REPL uses for Ctrl-C. It can be polled, and it makes a blocked read fail with EINTR. */
  contextify: {
    startSigintWatchdog(): boolean;
    stopSigintWatchdog(): boolean;
    watchdogHasPendingSigint(): boolean;
  };
  tty_wrap: { isTTY(descriptor: number): boolean };
  v8: Pick<Builtins["node:v8"], "setFlagsFromString">;
}

export function loadBuiltin<Name extends keyof Builtins>(name: Name): Builtins[Name] {
  // Node has the first from 20.16 on, and the bundles are CommonJS.
  return (process.getBuiltinModule ?? require)(name) as Builtins[Name];
}

/** The native layer under one of Node's modules, if this runtime shows it. */
export function nodeBinding<Name extends keyof Bindings>(name: Name): Bindings[Name] | undefined {
  const { noDeprecation } = process;
  // Under --no-deprecation the property is read-only.
  Reflect.set(process, "noDeprecation", true);
  try {
    return (process as unknown as { binding(name: Name): Bindings[Name] }).binding(name);
  } catch {
    return undefined;
  } finally {
    Reflect.set(process, "noDeprecation", noDeprecation);
  }
}
