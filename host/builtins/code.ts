// Where code comes from: the library and the compiler.
import type { BuiltinAssets, BuiltinPieces } from "./assets.ts";
import { LIBRARY_PATH } from "../system/library-files.ts";
import type { CompileRequest, VerifyRequest } from "./compiler.ts";
import type { Meter } from "./meter.ts";
import { nodeClasses } from "./node-classes.ts";
import type { HostBuiltins } from "./table.ts";
import { encodeValue, Marshalled, marshalledPair } from "./values.ts";

type Compiler = BuiltinPieces["compiler"];

/** How the library's archive names the Python part of a built-in module. */
export const BUILT_IN_PREFIX = "built-in/";

const MAX_GENERATED_SIZE = 8192;
const MAX_RECENT_SIZE = 512;
const MAX_RECENT_COUNT = 64;

/** The name that a request's code would have in `BuiltinAssets.generated`. It spells out the whole request. */
export function generatedName([source, ...rest]: CompileRequest): string | undefined {
  const [, [filename]] = rest;
  if (filename !== "<string>" || !(source instanceof Uint8Array) || source.length > MAX_GENERATED_SIZE)
    return undefined;
  return JSON.stringify(rest) + String.fromCharCode.apply(null, source as unknown as number[]);
}

/** The name of a request in `BuiltinAssets.compiledModules`, if it is for a source file's bytes, as an import's is. */
function moduleName([source, isDecoded, [filename, ...options], digits]: CompileRequest): string | undefined {
  const isFile = source instanceof Uint8Array && !isDecoded && filename.endsWith(".py");
  return isFile ? [filename, ...options, digits].join("\0") : undefined;
}

export function codeBuiltins(assets: BuiltinAssets, meter: Meter): HostBuiltins {
  function withCompiler<Result>(work: (compiler: Compiler) => Result): Result {
    const compiler = assets.piece("compiler");
    return compiler.metered(meter.progress, () => work(compiler));
  }
  const { code } = assets;
  const lookupName = (name: string): number | undefined => assets.piece("unicode").lookupName(name);
  const has = (name: string): boolean => code.sizeOf(name) !== undefined;
  /** Scripts pass the same short text to `eval` again and again. */
  const recent = new Map<string, { reply: Uint8Array; steps: number }>();
  return {
    builtInModuleNames: () =>
      code.names
        .filter((name) => name.startsWith(BUILT_IN_PREFIX))
        .map((name) => name.slice(BUILT_IN_PREFIX.length, -".py".length)),
    library: () => [
      LIBRARY_PATH,
      assets.sources.names.filter((name) => name.endsWith(".py")).map((name) => name.split(/[./]/)[0]),
    ],
    findLibraryFile: (stem: string) => [`${stem}/__init__.py`, `${stem}.py`].find(has),
    download: (subject: string, isSource: boolean) => assets.download?.(subject, isSource) ?? null,
    libraryCode: (name: string) => (has(name) ? new Marshalled(code.read(name)!) : null),
    /** Gives code or a tree, or else what `_compiling.finish` takes: None if the source has to be decoded first. */
    compile(...request: CompileRequest) {
      const name = generatedName(request);
      const ready = name && assets.generated?.read(name);
      if (ready) return new Marshalled(ready);
      const [module, source] = [moduleName(request), request[0] as Uint8Array];
      const kept = name ? recent.get(name) : module && assets.compiledModules?.find(module, source);
      if (kept) {
        // A run takes as many steps either way, so that a limit on them stops it at the same point.
        meter.spend(kept.steps);
        return new Marshalled(kept.reply);
      }
      const { spent } = meter;
      const { code, report } = withCompiler((compiler) => compiler.compileForCore(lookupName, ...request));
      const replyWith = (wasKept: boolean): Marshalled | undefined =>
        report
          ? marshalledPair(code ?? encodeValue(null), encodeValue([...report, wasKept]))
          : code && new Marshalled(code);
      if (name && code && !report && source.length <= MAX_RECENT_SIZE) {
        if (recent.size >= MAX_RECENT_COUNT) recent.clear();
        if (code.length <= 8 * MAX_RECENT_SIZE) recent.set(name, { reply: code.slice(), steps: meter.spent - spent });
      }
      const cache = assets.compiledModules;
      if (module && code && (!report || cache?.isLasting))
        cache?.keep(module, source, replyWith(true)!.bytes, meter.spent - spent);
      return replyWith(false);
    },
    nodeClasses,
    tokenize: (...request: Parameters<Compiler["tokenizeLines"]>) =>
      withCompiler((compiler) => compiler.tokenizeLines(...request)),
    explainTokenError: (lines: string[], extraTokens: boolean) =>
      withCompiler((compiler) => compiler.describeTokenError(lines, extraTokens)),
    planJump: (...request: Parameters<Compiler["planJump"]>) =>
      withCompiler((compiler) => compiler.planJump(...request)),
    verify: (...request: VerifyRequest) => withCompiler((compiler) => compiler.verifyForCore(...request)),
  };
}
