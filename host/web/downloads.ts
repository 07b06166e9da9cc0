// The library, downloaded pack by pack. Interpreters share what has arrived, and each waits by its own tickets.
import { PythonException } from "../builtins/values.ts";
import type { Assets, Pieces } from "../embed/assets.ts";
import type { Waiting } from "../system/tickets.ts";
import { archiveOf, type FileSet } from "../system/archive.ts";
import { SystemError } from "../system/errors.ts";
import { Pending } from "../system/platform.ts";
import { type Catalog, type Listing, loadPack, SOURCE_PREFIX, unpack } from "./catalog.ts";
import { libraryFilesOf, moduleNameOf, modulesNamedIn } from "./imports.ts";

const OTHER_ENCODING = /\bencoding *=(?! *["'](?:utf-?8|ascii|latin-?1)["'])/i;

const isCodec = (file: string): boolean => /^encodings\/(?!idna)/.test(file);
const packsOf = (listing: Listing, name: string): number[] =>
  Object.hasOwn(listing, name) ? listing[name].slice(1) : [];

export class Downloads {
  readonly files = new Map<string, Uint8Array>();
  readonly code: FileSet;
  readonly sources: FileSet;
  private readonly arrived = new Set<number>();
  private readonly underWay = new Map<number, Promise<void>>();

  constructor(
    private readonly catalog: Catalog,
    readonly pieces: Partial<Pieces>,
  ) {
    this.code = this.fileSet(catalog.code, "");
    this.sources = this.fileSet(catalog.sources, SOURCE_PREFIX);
  }

  private fileSet(listing: Listing, prefix: string): FileSet {
    const sizeOf = (name: string) =>
      Object.hasOwn(listing, name) && listing[name][0] >= 0 ? listing[name][0] : undefined;
    return {
      names: Object.keys(listing).filter((name) => listing[name][0] >= 0),
      sizeOf,
      read: (name) => this.files.get(prefix + name),
    };
  }

  private async download(number: number): Promise<void> {
    try {
      const module = await loadPack(this.catalog.packs[number]);
      const piece = Object.entries(this.catalog.pieces).find(([, pack]) => pack === number);
      if (piece) Object.assign(this.pieces, { [piece[0]]: module });
      else {
        const archive = archiveOf(await unpack(module));
        for (const name of archive.names) this.files.set(name, archive.read(name)!);
      }
      this.arrived.add(number);
    } finally {
      this.underWay.delete(number);
    }
  }

  /** Gives undefined if they are all here. */
  fetch(packs: number[]): Promise<unknown> | undefined {
    const missing = packs.filter((pack) => !this.arrived.has(pack));
    for (const pack of missing) if (!this.underWay.has(pack)) this.underWay.set(pack, this.download(pack));
    return missing.length ? Promise.all(missing.map((pack) => this.underWay.get(pack))) : undefined;
  }

  packsFor(modules: string[]): number[] {
    const files = [...new Set(modules)].flatMap(libraryFilesOf);
    return [...new Set(files.flatMap((file) => packsOf(this.catalog.code, file)))];
  }

  /** The parts of the assets that make one interpreter wait. */
  waitingIn(waits: Waiting): Pick<Assets, "download" | "sources"> {
    const { catalog, files } = this;
    // The script asks again when it wakes, and is told then.
    const failures = new Map<string, Error>();
    const ticketFor = (download: Promise<unknown>, file?: string): number => {
      const ticket = waits.tickets.begin();
      download.catch((error: Error) => file && failures.set(file, error)).finally(() => waits.tickets.end(ticket));
      return ticket;
    };
    const takeFailure = (file: string): Error | undefined => {
      const failure = failures.get(file);
      failures.delete(file);
      return failure;
    };

    const downloadCode = (file: string): number | null => {
      const failure = takeFailure(file);
      const packs = packsOf(catalog.code, file);
      const needed = packs.filter((pack, index) => !index || Object.values(catalog.pieces).includes(pack));
      // What it imports is fetched beside it, and is waited for only if it is really imported.
      if (needed.every((pack) => this.arrived.has(pack))) return null;
      if (failure) throw new PythonException("ImportError", [failure.message]);
      if (!waits.canWait) throw new PythonException("BlockingIOError", []);
      this.fetch(packs)?.catch(() => {});
      return ticketFor(this.fetch(needed)!, file);
    };

    // An import in a function may come where no wait is possible, so all that source names is fetched before it runs.
    const downloadImports = (source: string): number | null => {
      if (!waits.canWait) return null;
      const modules = modulesNamedIn(source);
      // Nor can `open` wait for its codec. The codecs go by many names, and together they are small.
      if (OTHER_ENCODING.test(source)) modules.push(...this.code.names.filter(isCodec).map(moduleNameOf));
      const download = this.fetch(this.packsFor(modules));
      return download ? ticketFor(download) : null;
    };

    const readSource = (name: string): Uint8Array | undefined => {
      const file = SOURCE_PREFIX + name;
      const failure = takeFailure(file);
      const download = !failure && waits.canWait && this.fetch(packsOf(catalog.sources, name));
      if (download) throw new Pending(ticketFor(download, file));
      if (!files.has(file)) throw new SystemError("EIO");
      return files.get(file);
    };

    return {
      download: (subject, isSource) => (isSource ? downloadImports(subject) : downloadCode(subject)),
      sources: { ...this.sources, read: readSource },
    };
  }
}
