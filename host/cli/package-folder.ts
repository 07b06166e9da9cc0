// The folder that `krait install` fills. A change to it happens whole or not at all.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { InstallError } from "../packages/errors.ts";
import { type Distribution, isInside, readMetadata, readRecord } from "../packages/wheel.ts";

export interface Installed extends Distribution {
  paths(): string[];
}

const statusOf = (path: string): fs.Stats | undefined => fs.lstatSync(path, { throwIfNoEntry: false });

export function installedIn(folder: string): Installed[] {
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  const read = (name: string, file: string): string => fs.readFileSync(join(folder, name, file), "utf8");
  return names
    .filter((name) => name.endsWith(".dist-info") && fs.existsSync(join(folder, name, "METADATA")))
    .map((name) => ({
      ...readMetadata(join(folder, name), read(name, "METADATA")),
      paths: () => [...readRecord(read(name, "RECORD")).keys()].filter(isInside),
    }));
}

class Transaction {
  private readonly undoing: (() => void)[] = [];
  private readonly checkedFolders = new Set<string>(["."]);
  private scratch: string | undefined;
  private scratchFiles = 0;

  constructor(private readonly folder: string) {}

  makeFolder(path: string): void {
    if (fs.existsSync(path)) return;
    this.makeFolder(dirname(path));
    fs.mkdirSync(path);
    this.undoing.push(() => fs.rmdirSync(path));
  }

  /** A new name in the folder, and so on its file system. */
  scratchFile(): string {
    if (!this.scratch) {
      this.makeFolder(this.folder);
      this.scratch = fs.mkdtempSync(join(this.folder, ".installing-"));
      this.undoing.push(() => this.clearScratch());
    }
    return join(this.scratch, String(this.scratchFiles++));
  }

  clearScratch(): void {
    if (this.scratch) fs.rmSync(this.scratch, { recursive: true, force: true });
  }

  undo(): void {
    for (const step of this.undoing.reverse()) step();
  }

  /** A link among a file's folders could lead anywhere. */
  locate(path: string): string {
    const parent = dirname(path);
    if (!this.checkedFolders.has(parent) && statusOf(this.locate(parent))?.isSymbolicLink())
      throw new InstallError(`${join(this.folder, parent)} is a link, and nothing is installed through one`);
    this.checkedFolders.add(parent);
    return join(this.folder, path);
  }

  move(from: string, to: string): void {
    this.makeFolder(dirname(to));
    fs.renameSync(from, to);
    this.undoing.push(() => fs.renameSync(to, from));
  }

  /** An empty folder would still import, as a namespace package. */
  removeEmptyFolders(path: string): void {
    const whole = join(this.folder, path);
    if (path === "." || !statusOf(whole)?.isDirectory() || fs.readdirSync(whole).length) return;
    fs.rmdirSync(whole);
    this.undoing.push(() => fs.mkdirSync(whole));
    this.removeEmptyFolders(dirname(path));
  }
}

/** Takes out the packages that are `leaving`, and puts in `files`. It overwrites nothing else. */
export function changeFolder(folder: string, leaving: Installed[], files: Map<string, Uint8Array>): void {
  const transaction = new Transaction(folder);
  const staying = leaving.length
    ? installedIn(folder).filter(({ name }) => leaving.every((each) => each.name !== name))
    : [];
  const shared = new Set(staying.flatMap((each) => each.paths()));
  const old = leaving.flatMap((each) => each.paths()).filter((path) => !shared.has(path));
  try {
    const staged = [...files].map(([path, contents]) => {
      const temporary = transaction.scratchFile();
      fs.writeFileSync(temporary, contents);
      return { path, contents, temporary };
    });
    for (const path of old) {
      const place = transaction.locate(path);
      if (statusOf(place)?.isDirectory() === false) transaction.move(place, transaction.scratchFile());
    }
    for (const parent of new Set(old.map(dirname))) transaction.removeEmptyFolders(parent);
    for (const { path, contents, temporary } of staged) {
      const place = transaction.locate(path);
      const present = statusOf(place);
      if (!present) transaction.move(temporary, place);
      else if (!present.isFile() || !fs.readFileSync(place).equals(contents))
        throw new InstallError(`${place} is in the way, and belongs to something else`);
    }
  } catch (error) {
    transaction.undo();
    throw error;
  }
  transaction.clearScratch();
}
