// Guesses from source text which files of the library it will import, so that they can all be fetched at once.
// A wrong guess costs only a download or a round trip: the import system asks again for each file that it opens.
import { BUILT_IN_PREFIX } from "../builtins/code.ts";

const LONG_STRING = /("""|''')[^]*?\1/g;
const IMPORT = /(?:^|[;:])[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]*(\([^()]*\)|[ \t](?:\\\r?\n|[^\n#;])*)/gm;
/** What imports a module without saying so. */
const IMPLIED: [RegExp, string][] = [
  [/\\N\{|namereplace/, "unicodedata"],
  [/\bstrptime\b/, "_strptime"],
];

/** Dotted names, with each name after `from x import` taken for a module. `home` is the package of relative ones. */
export function modulesNamedIn(source: string, home = ""): string[] {
  const names = IMPLIED.filter(([sign]) => sign.test(source)).map(([, name]) => name);
  for (const [, origin, list] of source.replace(LONG_STRING, "").matchAll(IMPORT)) {
    const items = list
      .replace(/#.*/g, "")
      .split(",")
      .flatMap((item) => /[\w.]+/.exec(item) ?? []);
    const dots = origin ? origin.search(/[^.]|$/) : 0;
    const base = dots ? [...home.split(".").slice(0, 1 - dots || undefined), origin.slice(dots)] : [origin];
    for (const item of origin ? ["", ...items] : items) names.push([...base, item].filter(Boolean).join("."));
  }
  return names;
}

/** Where a module and the packages above it would be, relative to a folder of `sys.path`. */
export function candidateFiles(module: string): string[] {
  const parts = module.split(".", 16);
  return parts.flatMap((_, index) => {
    const stem = parts.slice(0, index + 1).join("/");
    return [`${stem}/__init__.py`, `${stem}.py`];
  });
}

export const libraryFilesOf = (module: string): string[] => [
  `${BUILT_IN_PREFIX}${module}.py`,
  ...candidateFiles(module),
];

/** The package that a file's relative imports start from. */
export const packageOf = (file: string): string => file.split("/").slice(0, -1).join(".");

export function moduleNameOf(file: string): string {
  return file
    .replace(BUILT_IN_PREFIX, "")
    .replace(/(\/__init__)?\.py$/, "")
    .replaceAll("/", ".");
}

/** Stands among a file's needs for a piece of the host. */
export const PIECE_PREFIX = "piece/";
/** What any program may need where it cannot wait: for errors, for what natives leave to Python, and for `open`. */
export const ALWAYS_NEEDED = [
  ...["_failures", "_compiling", "_exception_groups", "_posix", "copyreg", "krait", "time"],
  ...["ascii", "cp1252", "cp437", "latin_1", "utf_16", "utf_8_sig"].map((name) => `encodings.${name}`),
];

/** The files and all that they need in turn, short of those that are `loaded` already. */
export function closureOf(files: string[], needs: Map<string, string[]>, loaded: Set<string>): Set<string> {
  const closure = new Set(files);
  for (const file of closure) for (const other of needs.get(file) ?? []) if (!loaded.has(other)) closure.add(other);
  return closure;
}
