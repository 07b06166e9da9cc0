// `krait install` and `krait uninstall`. They are a bundle of their own.
import { existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { parseArgs } from "node:util";
import type { PackageProgress } from "../packages/types.ts";
import { runBundle } from "../node/scripts.ts";
import { InstallError } from "../packages/errors.ts";
import { gather } from "../packages/gather.ts";
import { normalizeName } from "../packages/markers.ts";
import { titleOf } from "../packages/resolve.ts";
import { INSTALLED_FOLDER, trialFor } from "../packages/trial.ts";
import { errorCodeOf } from "../system/errors.ts";
import { packagesFolder } from "./locations.ts";
import { changeFolder, installedIn } from "./package-folder.ts";

const HELP = `usage: krait install [option] ... NAME-OR-WHEEL ...
       krait uninstall [--target DIR] NAME ...

Installs pure-Python wheels and their dependencies. A name can have extras and versions, as in "rich[jupyter]>=13".
A wheel is a file or a URL.

  -r, --requirement FILE  install what a requirements file lists
  -U, --upgrade           look for newer versions of what is named
  -i, --index-url URL     a simple index; also KRAIT_INDEX_URL; the default is PyPI
  -t, --target DIR        install there, and not in the folder that krait imports from, which KRAIT_PACKAGES sets
  -q, --quiet             show only errors
`;

const OPTIONS = {
  requirement: { type: "string", short: "r", multiple: true },
  upgrade: { type: "boolean", short: "U" },
  "index-url": { type: "string", short: "i" },
  target: { type: "string", short: "t" },
  quiet: { type: "boolean", short: "q" },
  help: { type: "boolean", short: "h" },
} as const;

type Values = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>["values"];

function requirementsIn(path: string, including: string[] = []): string[] {
  if (including.includes(resolve(path))) throw new InstallError(`${path} includes itself`);
  const bytes = readFileSync(path);
  // PowerShell's `>` writes UTF-16.
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  const lines = text
    .replace(/(^|\s)#.*/g, "$1")
    .replace(/\\\r?\n/g, " ")
    .split("\n");
  return lines
    .map((line) => line.trim())
    .flatMap((line) => {
      const other = /^(?:-r|--requirement=?)\s*(.+)/.exec(line)?.[1];
      if (other) return requirementsIn(resolve(dirname(path), other), [...including, resolve(path)]);
      if (line.startsWith("-"))
        throw new InstallError(`${path}: the option ${line.split(/[\s=]/)[0]} is not supported`);
      return line ? [line] : [];
    });
}

/** One line for each download, which a terminal sees grow. */
function progressLines(): { show: (progress: PackageProgress) => void; end: () => void } {
  const { stderr } = process;
  const amount = (bytes: number): string =>
    bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
  let current: string | undefined;
  const end = (): void => {
    if (current !== undefined && stderr.isTTY) stderr.write("\n");
    current = undefined;
  };
  return {
    end,
    show({ name, received, size }) {
      const isNew = name !== current;
      if (isNew) end();
      current = name;
      if (stderr.isTTY)
        stderr.write(`\rDownloading ${name}  ${amount(received)}${size ? ` of ${amount(size)}` : ""}\x1b[K`);
      else if (isNew) stderr.write(`Downloading ${name}${size ? ` (${amount(size)})` : ""}\n`);
    },
  };
}

/** A listener puts a signal off until the work is done. */
function uninterrupted(work: () => void): void {
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => undefined);
  work();
}

async function install(names: string[], values: Values, folder: string, directory: string): Promise<string> {
  const installed = installedIn(folder);
  const progress = progressLines();
  const sources = [...names, ...(values.requirement ?? []).flatMap((path) => requirementsIn(path))];
  const { wheels, files } = await gather(sources, {
    index: values["index-url"] ?? (process.env.KRAIT_INDEX_URL || undefined),
    installed,
    upgrades: values.upgrade,
    progress: values.quiet ? undefined : progress.show,
    readFile: (place) => readFileSync(place),
    async tryImports(modules, files) {
      const { code, options } = trialFor(modules, files);
      const mounts = existsSync(folder) ? [{ host: folder, guest: INSTALLED_FOLDER }] : [];
      const library = runBundle<typeof import("../node/library.ts")>(directory, "library").exports.load(directory);
      await library.run(code, { ...options, mounts });
    },
  }).finally(progress.end);
  if (!wheels.length) return `Already installed in ${folder}`;
  const leaving = installed.filter(({ name }) => wheels.some((wheel) => wheel.name === name));
  uninterrupted(() => changeFolder(folder, leaving, files));
  const titles = wheels.map((wheel) => titleOf(wheel) + (wheel.extensions.length ? " (without its C extension)" : ""));
  return `Installed ${titles.sort().join(", ")} in ${folder}`;
}

function uninstall(names: string[], folder: string): string {
  const installed = installedIn(folder);
  const leaving = [...new Set(names.map(normalizeName))].map((name) => {
    const found = installed.find((each) => each.name === name);
    if (!found) throw new InstallError(`${name} is not installed in ${folder}`);
    return found;
  });
  uninterrupted(() => changeFolder(folder, leaving, new Map()));
  return `Removed ${leaving.map(titleOf).join(", ")} from ${folder}`;
}

/** Gives the exit status. */
export async function main([command, ...args]: string[], directory: string): Promise<number> {
  try {
    const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    if (values.help || !(positionals.length || values.requirement)) {
      (values.help ? process.stdout : process.stderr).write(HELP);
      return values.help ? 0 : 2;
    }
    const folder = values.target ? resolve(values.target) : packagesFolder();
    const summary =
      command === "install" ? await install(positionals, values, folder, directory) : uninstall(positionals, folder);
    if (!values.quiet) console.log(summary);
    return 0;
  } catch (error) {
    const isBadUsage = (error as { code?: string }).code?.startsWith("ERR_PARSE_ARGS");
    if (!(isBadUsage || error instanceof InstallError || errorCodeOf(error))) throw error;
    console.error(`krait ${command}: ${(error as Error).message}${isBadUsage ? "" : "\nNothing was changed."}`);
    return isBadUsage ? 2 : 1;
  }
}
