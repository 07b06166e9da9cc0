// What each file of the library imports as it loads.
import { BUILT_IN_PREFIX } from "../../host/builtins/code.ts";
import { libraryFilesOf, modulesNamedIn, packageOf, PIECE_PREFIX } from "../../host/web/imports.ts";

/** What natives import, often where the run cannot wait for a download, and the pieces that they use. */
const NATIVE_NEEDS: Record<string, string[]> = {
  _asyncio: ["asyncio.base_futures", "asyncio.base_tasks"],
  _datetime: ["_dates", "time"],
  _decimal_core: ["_decimal_api", "_decimal_powers"],
  _elementtree: ["pyexpat", "_xml_doctype"],
  _hashlib: ["_blake2", "_md5", "_sha1", "_sha2", "_sha3"],
  _pickle: ["_pickling"],
  _syntax: ["_syntax_trees"],
  array: ["_collections_abc"],
  ast: ["_syntax_trees"],
  "http.client": ["_http"],
  time: ["_time"],
  unicodedata: ["piece/unicode"],
  zlib: ["piece/zlib"],
};
/** What the library imports in functions that it calls as it loads. A deprecated module's warning reads its source. */
const INDIRECT_NEEDS: Record<string, string[]> = {
  ...Object.fromEntries(
    ["nturl2path", "sre_compile", "sre_constants", "sre_parse"].map((name) => [name, ["os", "tokenize"]]),
  ),
  optparse: ["locale"],
  pkgutil: ["weakref"],
  sysconfig: ["_sysconfigdata__wasi_"],
};

const SKIPPED_HEADS = [
  ...["(?:async )?def ", "if __name__", "if (?:False|(?:typing\\.)?TYPE_CHECKING)"],
  ...["(?:el)?if (?:sys\\.platform|os\\.name) == .(?:win32|darwin|nt)", "if _?(?:mswindows|WINDOWS)"],
];
/** A block that does not run when its module is imported. */
const SKIPPED_BLOCK = new RegExp(`^( *)(?:${SKIPPED_HEADS.join("|")}).*\\n(?:(?:\\1[ )].*| *(?:#.*)?)\\n)*`, "gm");
/** These stand in for native modules, which Krait has. */
const FALLBACK = /^(_pydatetime|_pydecimal|_pyio|_py_abc|_pylong|_threading_local|zoneinfo\._zoneinfo)\b/;

/** `sources` are by their names in the archive of code. The result also has the native modules that need something. */
export function directNeeds(sources: Map<string, string>): Map<string, string[]> {
  const needs = new Map<string, string[]>();
  for (const [file, source] of sources) {
    const loading = source.replace(/("""|''')[^]*?\1/g, "").replace(SKIPPED_BLOCK, "");
    const home = file.startsWith(BUILT_IN_PREFIX) ? "" : packageOf(file);
    needs.set(file, [home, ...modulesNamedIn(loading, home).filter((name) => !FALLBACK.test(name))]);
  }
  for (const [module, names] of Object.entries({ ...NATIVE_NEEDS, ...INDIRECT_NEEDS })) {
    const files = libraryFilesOf(module);
    const file = files.findLast((each) => needs.has(each)) ?? files[0];
    needs.set(file, [...(needs.get(file) ?? []), ...names]);
  }
  const filesOf = (name: string): string[] =>
    name.startsWith(PIECE_PREFIX) ? [name] : libraryFilesOf(name).filter((file) => needs.has(file));
  return new Map([...needs].map(([file, names]) => [file, [...new Set(names.flatMap(filesOf))]]));
}
