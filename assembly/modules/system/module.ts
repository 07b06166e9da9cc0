/** What the boot and the command need of the core. */
export const systemModule = defineModule("_system");

/** Read the compiler's report of warnings and errors. */
@method
function loadReport(report: PyBytes): Owned {
  return unmarshal(report.data, report.length, false, false);
}

/** Run a program's code as the outermost frame, so that the whole recursion limit is its own. */
@method
function runProgram(code: PyCode, globals: PyDict): Deferred {
  if (code.freeCount) return raise(TypeError, "a program cannot have free variables");
  const started = begin(startCode(code, globals, globals.value));
  if (started) thread.frame.depth = 1;
  return started;
}

/** Set what `compile` leaves out by default. */
@method
function setOptimization(level: i32): void {
  compilation.optimize = min(level, 2);
}
