// Reads a wheel into the files that it installs, and checks them against its own record.
import { unzipSync } from "fflate";
import { InstallError } from "./errors.ts";
import { allowsThisPython, normalizeName } from "./markers.ts";
import { parseRequirement, type Requirement } from "./requirements.ts";
import { parseVersion, type Version } from "./versions.ts";

/** One version of a package. */
export interface Distribution {
  name: string;
  version: Version;
  requirements: Requirement[];
}

export interface Wheel extends Distribution {
  /** By their paths in the folder of packages. */
  files: Map<string, Uint8Array>;
  /** The C extensions, which are left out of `files`. */
  extensions: string[];
  /** What it requires of Python's version, if this Python is not that. */
  unmetPython?: string;
}

export const MAX_WHEEL_SIZE = 1 << 29;
const MAX_FILE_COUNT = 100_000;
const MACHINE_CODE = /\.(so(\.[\d.]+)?|pyd|dll|dylib)$/i;

const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const encode = (text: string): Uint8Array => new TextEncoder().encode(text);
const toBase64 = (digest: Uint8Array): string =>
  btoa(String.fromCharCode(...digest)).replace(/[+/=]/g, (sign) => (sign === "+" ? "-" : sign === "/" ? "_" : ""));

const toHex = (digest: Uint8Array): string => Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");

export const isKnownHash = (hash: string): boolean => /^sha(256|384|512)(:|$)/.test(hash);

async function digestOf(algorithm: string, bytes: Uint8Array): Promise<Uint8Array> {
  if (!crypto.subtle) throw new InstallError("a page must be served over HTTPS or from localhost to install packages");
  return new Uint8Array(await crypto.subtle.digest(`SHA-${algorithm.slice(3)}`, bytes as Uint8Array<ArrayBuffer>));
}

/** One of the hashes, such as `sha256:1f...`, must be that of the bytes. */
export async function checkHashes(label: string, bytes: Uint8Array, hashes: string[]): Promise<void> {
  const found: string[] = [];
  for (const algorithm of new Set(hashes.map((hash) => hash.split(":")[0]))) {
    if (!isKnownHash(algorithm))
      throw new InstallError(`${label} cannot be checked with ${algorithm}: use sha256, sha384 or sha512`);
    found.push(`${algorithm}:${toHex(await digestOf(algorithm, bytes))}`);
  }
  if (found.length && !found.some((hash) => hashes.includes(hash)))
    throw new InstallError(`${label} has the wrong hash: expected ${hashes[0]}, but it is ${found[0]}`);
}

/** Whether a path stays inside its folder, on every system. */
export function isInside(path: string): boolean {
  return !/[\\:\0]/.test(path) && path.split("/").every((name) => !/^[. ]*$/.test(name));
}

function fieldsOf(text: string, name: string): string[] {
  const head = text.split(/\r?\n\r?\n/, 1)[0].replace(/\r?\n[ \t]+/g, " ");
  return [...head.matchAll(new RegExp(`^${name}:(.*)$`, "gim"))].map(([, value]) => value.trim());
}

export function readMetadata(label: string, text: string): Distribution {
  const [[name], [number = ""]] = [fieldsOf(text, "Name"), fieldsOf(text, "Version")];
  const version = parseVersion(number);
  if (!name || !version) throw new InstallError(`${label} has no valid name and version in its metadata`);
  try {
    return { name: normalizeName(name), version, requirements: fieldsOf(text, "Requires-Dist").map(parseRequirement) };
  } catch (error) {
    throw new InstallError(`${label} has bad metadata: ${(error as Error).message}`);
  }
}

/** The hash of each path in a RECORD file, which is CSV. */
export function readRecord(text: string): Map<string, string> {
  const rows = text.matchAll(/^(?:"((?:[^"\n]|"")*)"|([^,\n]+)),([^,\n]*),/gm);
  return new Map([...rows].map(([, quoted, plain, hash]) => [plain ?? quoted.replaceAll('""', '"'), hash]));
}

function unzip(label: string, bytes: Uint8Array): Map<string, Uint8Array> {
  let [size, count] = [0, 0];
  try {
    const entries = unzipSync(bytes, {
      filter({ name, originalSize, size: packedSize }) {
        // A file that is stored as it is has its packed size, whatever it claims, and many can share the same bytes.
        if ((size += Math.max(originalSize, packedSize)) > MAX_WHEEL_SIZE || ++count > MAX_FILE_COUNT)
          throw new InstallError(`${label} unpacks to more than 512 MiB or 100,000 files`);
        if (!isInside(name.replace(/\/$/, "")))
          throw new InstallError(`${label} has a file that would lie outside its folder: ${JSON.stringify(name)}`);
        return !name.endsWith("/") && !MACHINE_CODE.test(name);
      },
    });
    return new Map(Object.entries(entries));
  } catch (error) {
    throw error instanceof InstallError ? error : new InstallError(`${label} is not a wheel: ${String(error)}`);
  }
}

/** Scripts, headers and data for other folders have no place. */
function placeOf(path: string, data: string): string | undefined {
  if (!path.startsWith(data)) return path;
  return /^(?:purelib|platlib)\/(.+)$/s.exec(path.slice(data.length))?.[1];
}

export async function readWheel(label: string, bytes: Uint8Array): Promise<Wheel> {
  const entries = unzip(label, bytes);
  const [folder, ...others] = [...entries.keys()].flatMap((path) => /^[^/]+\.dist-info\/(?=WHEEL$)/.exec(path) ?? []);
  const textOf = (name: string): string => {
    const contents = others.length ? undefined : entries.get(folder + name);
    if (!contents) throw new InstallError(`${label} is not a wheel: it needs one .dist-info folder, with ${name}`);
    return decode(contents);
  };
  if (!/^1\./.test(fieldsOf(textOf("WHEEL"), "Wheel-Version")[0] ?? ""))
    throw new InstallError(`${label} is not in version 1 of the wheel format`);
  const metadata = textOf("METADATA");
  const record = readRecord(textOf("RECORD"));
  for (const [path, hash] of record) {
    if (hash && !entries.has(path) && !MACHINE_CODE.test(path) && !/(\/|\.pyc)$/.test(path))
      throw new InstallError(`${label} is damaged: ${path} is in its RECORD, but is missing`);
  }
  const files = new Map<string, Uint8Array>();
  const rows = [`${folder}INSTALLER,,\n`, `${folder}RECORD,,\n`];
  for (const [path, contents] of entries) {
    if (path.startsWith(`${folder}RECORD`)) continue;
    const [algorithm, digest] = (record.get(path) ?? "").split("=");
    const actual = isKnownHash(algorithm) && !algorithm.includes(":") && (await digestOf(algorithm, contents));
    if (!actual || (toBase64(actual) !== digest && toHex(actual) !== digest))
      throw new InstallError(`${label} is damaged: ${path} does not match its RECORD`);
    const place = placeOf(path, folder.replace(/dist-info\/$/, "data/"));
    if (!place) continue;
    files.set(place, contents);
    const field = /[",]/.test(place) ? `"${place.replaceAll('"', '""')}"` : place;
    rows.push(`${field},${algorithm}=${toBase64(actual)},${contents.length}\n`);
  }
  files.set(`${folder}INSTALLER`, encode("krait\n")).set(`${folder}RECORD`, encode(rows.join("")));
  const [python] = fieldsOf(metadata, "Requires-Python");
  return {
    ...readMetadata(label, metadata),
    files,
    extensions: [...record.keys()].filter((path) => MACHINE_CODE.test(path)),
    unmetPython: allowsThisPython(python) ? undefined : python,
  };
}
