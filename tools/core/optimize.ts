// Optimises the compiler's output, and checks the result.
import binaryen from "assemblyscript/binaryen";
import ts from "typescript";
import { hintBranches } from "./branch-hints.ts";
import { canBePasted, withCallsPasted } from "./inline-calls.ts";
import type { Project } from "./project.ts";
import { Switches } from "./switches.ts";
import { decoratorsOf } from "./syntax.ts";
import { threadJumps } from "./thread-jumps.ts";
import { indexIn, type Instruction, rewriteFunctions, type WasmFunction } from "./wasm-code.ts";

const HOT_FILES = [
  ...["heap", "object", "eval", "jit", "generated/instructions"],
  "types/(str|text|bytes/(bytes|buffer|letters|methods|sequence)|dict|set|list|tuple|sequence|int|float|number|range|slice)",
  "types/(functions/callables|exceptions/base)",
  "codecs/utf8",
  "modules/(builtins|collections|functools|itertools|heapq|operator/getters)",
  "modules/(array/array|json|csv/(reader|writer)|struct|decimal/(arithmetic|digits|number|operators))",
];
/** What nearly every program spends its time in, less the code for resuming and for booting. */
const HOT_FUNCTIONS = new RegExp(`^assembly/(${HOT_FILES.join("|")})(?!.*\\$(resume|define|visit))`);

/** The names in Wasm of the functions that only raise, or are marked `@cold`. */
export function coldFunctions(project: Project): Set<string> {
  const isCold = (each: ts.FunctionDeclaration): boolean =>
    each.type?.getText() === "Raised" || decoratorsOf(each).some(({ name }) => name === "cold");
  return new Set(
    [...project.files].flatMap(([path, file]) =>
      file.statements
        .filter(ts.isFunctionDeclaration)
        .filter(isCold)
        .map(({ name }) => `${path.slice(0, -3)}/${name!.text}`),
    ),
  );
}

function checkModule(module: binaryen.Module, isOptimized: boolean): void {
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const { name } = binaryen.getFunctionInfo(module.getFunctionByIndex(index));
    if (name.startsWith("~lib/rt/")) throw new Error(`the core uses AssemblyScript's own allocator: ${name}`);
  }
  if (isOptimized && !/\(br_table(\s+\S+){100}/.test(loopText(module))) throw new Error("dispatch is not a br_table");
  for (let index = 0; index < module.getNumGlobals(); index++) {
    const { name, mutable } = binaryen.getGlobalInfo(module.getGlobalByIndex(index));
    // The library's own globals are scratch space within one call.
    if (mutable && !name.startsWith("~")) throw new Error(`${name} is not a constant, so a memory image would miss it`);
  }
}

function loopText(module: binaryen.Module): string {
  return binaryen.emitText(binaryen.getFunctionInfo(module.getFunction("assembly/generated/loop/interpret")).body);
}

/** Accessors of fields are functions too, until they are inlined. */
function calledByLoop(module: binaryen.Module): Set<string> {
  const names = [...loopText(module).matchAll(/\(call \$"?([^\s")]+)/g)].map(([, name]) => name);
  return new Set(names.filter((name) => !name.includes("#")));
}

function optimize(module: binaryen.Module, thoroughly: boolean, cold: Set<string>): void {
  binaryen.setDebugInfo(true);
  binaryen.setFastMath(false);
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  module.runPasses(["remove-unused-module-elements"]);
  if (!thoroughly) {
    // Enough to keep stack frames small and dispatch quick.
    module.runPasses(["remove-unused-names", "precompute", "remove-unused-brs", "coalesce-locals"]);
    return;
  }
  // What is out of line in the source stays out of the loop, where it would cost registers.
  for (const name of new Set([...calledByLoop(module), ...cold])) {
    binaryen.setPassArgument("no-inline", name);
    module.runPasses(["no-inline"]);
  }
  // A call is dear in V8, which saves no registers across one.
  binaryen.setOptimizeLevel(3);
  binaryen.setOneCallerInlineMaxSize(400);
  binaryen.setAlwaysInlineMaxSize(6);
  binaryen.setFlexibleInlineMaxSize(50);
  // A condition that stays a branch can be threaded and hinted.
  binaryen.setPassArgument("remove-unused-brs-never-unconditionalize", "1");
  module.optimize();
}

/** `names` are by index, so they begin with the imports. */
function favourUsualPaths(defined: WasmFunction[], names: string[], cold: Set<string>): void {
  const importCount = names.length - defined.length;
  const isCold = (call: Instruction): boolean => cold.has(names[indexIn(call)]);
  for (const { body } of defined) hintBranches(body, isCold);
  // Pasting adds to the locals of callers, some of which are pasted themselves.
  const small = defined.map((each) => (canBePasted(each) ? { ...each, locals: [...each.locals] } : undefined));
  defined.forEach((each, index) => {
    const name = names[importCount + index];
    if (!HOT_FUNCTIONS.test(name) || cold.has(name)) return;
    each.body = withCallsPasted(each, (call) => small[indexIn(call) - importCount], isCold);
    threadJumps(each);
    hintBranches(each.body, isCold);
  });
}

export function optimizeCore(wasm: Uint8Array, thoroughly: boolean, cold: Set<string>): Uint8Array {
  if (thoroughly) new Switches(wasm).renumber(wasm);
  const module = binaryen.readBinary(wasm);
  const { MutableGlobals, SignExt, NontrappingFPToInt, BulkMemory, BulkMemoryOpt, SIMD128 } = binaryen.Features;
  module.setFeatures(MutableGlobals | SignExt | NontrappingFPToInt | BulkMemory | BulkMemoryOpt | SIMD128);
  optimize(module, thoroughly, cold);
  checkModule(module, thoroughly);
  if (!thoroughly) return module.emitBinary();

  const functions = Array.from({ length: module.getNumFunctions() }, (_, index) =>
    binaryen.getFunctionInfo(module.getFunctionByIndex(index)),
  );
  const imported = functions.filter((each) => each.module);
  const names = [...imported, ...functions.filter((each) => !each.module)].map(({ name }) => name);
  const optimized = module.emitBinary();
  const switches = new Switches(optimized);
  const rewritten = rewriteFunctions(optimized, imported.length, (defined) => {
    defined.forEach(threadJumps);
    favourUsualPaths(defined, names, cold);
    for (const { body } of defined) switches.redirectCalls(body);
  });
  return switches.addTo(rewritten);
}
