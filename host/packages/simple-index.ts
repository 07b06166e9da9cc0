// A package index, through the simple repository API: HTML (PEP 503) or JSON (PEP 691).
import { reasonOf } from "../network/failures.ts";
import { InstallError } from "./errors.ts";
import { allowsThisPython, ENVIRONMENT, normalizeName } from "./markers.ts";
import { compareVersions, parseVersion, type Version } from "./versions.ts";
import { isKnownHash, MAX_WHEEL_SIZE } from "./wheel.ts";

export const DEFAULT_INDEX = "https://pypi.org/simple/";

export interface Link {
  filename: string;
  url: URL;
  hashes: string[];
  requiresPython?: string;
  isYanked: boolean;
}

export interface Release extends Link {
  version: Version;
}

/** Told of the bytes so far, and of the whole size where the server gives it. */
export type DownloadProgress = (received: number, size: number | undefined) => void;

interface JsonFile {
  filename: string;
  url: string;
  hashes?: Record<string, string>;
  "requires-python"?: string | null;
  yanked?: boolean | string;
}

const ACCEPTED = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1";
const STALL_MS = 60_000;

function checkSize(size: number): void {
  if (size > MAX_WHEEL_SIZE) throw new Error("it is larger than 512 MiB");
}
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** For a message, which must not show a password or a token. */
const shown = (url: URL): string => url.origin + url.pathname;

export const filenameOf = (url: URL): string => decodeURIComponent(url.pathname.split("/").at(-1)!);

/** A fragment such as `#sha256=1f...`. */
export function hashesIn(url: URL): string[] {
  return /^#\w+=[\da-f]+$/i.test(url.hash) ? [url.hash.slice(1).replace("=", ":").toLowerCase()] : [];
}

function unescapeHtml(text: string): string {
  return text.replace(/&(?:#(x?[\da-f]{1,5})|(\w+));/gi, (whole, code?: string, name?: string) =>
    code ? String.fromCodePoint(Number(`0${code}`) || 0) : (ENTITIES[name!] ?? whole),
  );
}

function linksInHtml(page: string, base: URL): Link[] {
  const links: Link[] = [];
  for (const [, tag, inside] of page.matchAll(/<(a|base)\s((?:[^<>"']|"[^"]*"|'[^']*')*)>/gi)) {
    const pairs = inside.matchAll(/([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?/g);
    const attributes = new Map([...pairs].map(([, name, ...value]) => [name.toLowerCase(), value.join("")]));
    const [href, python] = ["href", "data-requires-python"].map((name) => unescapeHtml(attributes.get(name) ?? ""));
    const url = new URL(href, base);
    const isYanked = attributes.has("data-yanked");
    if (tag.toLowerCase() === "base") base = url;
    else links.push({ filename: filenameOf(url), url, hashes: hashesIn(url), requiresPython: python, isYanked });
  }
  return links;
}

function linksInJson(page: string, base: URL): Link[] {
  return (JSON.parse(page) as { files: JsonFile[] }).files.map((file) => ({
    filename: file.filename,
    url: new URL(file.url, base),
    hashes: Object.entries(file.hashes ?? {}).map((pair) => pair.join(":").toLowerCase()),
    requiresPython: file["requires-python"] ?? undefined,
    isYanked: Boolean(file.yanked),
  }));
}

/** How well a wheel suits: a pure one best, then one whose Python files were meant for the most similar system. */
function suitability(filename: string): number {
  const [pythons, , platform] = filename
    .replace(/\.whl$/, "")
    .split("-")
    .slice(-3);
  const own = Number(ENVIRONMENT.python_version.split(".")[1]);
  const minors = [...pythons.matchAll(/(?:py|cp|pp)3(\d*)/g)].map(([, minor]) => Number(minor || own));
  if (!minors.length) return 0;
  const nearness = Math.max(...minors.map((minor) => 100 - Math.abs(minor - own)));
  return nearness + (platform === "any" ? 3000 : platform.includes("linux") ? 2000 : /^win/.test(platform) ? 0 : 1000);
}

export class SimpleIndex {
  private readonly root: URL;
  private readonly pages = new Map<string, Promise<Link[]>>();

  constructor(
    address: string,
    private readonly signal?: AbortSignal,
  ) {
    if (!/^https?:\/\//i.test(address) || !URL.canParse(address))
      throw new InstallError("the package index must be an http or https URL");
    this.root = new URL(address);
    if (!this.root.pathname.endsWith("/")) this.root.pathname += "/";
  }

  /** `fetch` takes no password in a URL. The index's own goes to no other origin. */
  private request(url: URL, signal: AbortSignal, accept: string): Promise<Response> {
    const { username, password } = !url.username && url.origin === this.root.origin ? this.root : url;
    const headers = new Headers({ accept });
    if (username) headers.set("authorization", `Basic ${btoa(unescape(`${username}:${password}`))}`);
    return fetch(Object.assign(new URL(url), { username: "", password: "" }), { headers, signal });
  }

  /** Gives no bytes for a page that is not there. */
  private async get(url: URL, accept: string, progress?: DownloadProgress): Promise<[Response, Uint8Array?]> {
    const stopper = new AbortController();
    const stop = (): void => stopper.abort(new Error("the server has stopped answering"));
    let timer = setTimeout(stop, STALL_MS);
    this.signal?.throwIfAborted();
    this.signal?.addEventListener("abort", stop);
    try {
      if (!/^https?:$/.test(url.protocol)) throw new Error("it is not an http or https URL");
      const response = await this.request(url, stopper.signal, accept);
      if (response.status === 404 && !progress) return [response];
      if (!response.ok) throw new Error(`HTTP status ${response.status}`);
      const size = Number(response.headers.get("content-length")) || undefined;
      checkSize(size ?? 0);
      const reader = response.body!.getReader();
      const parts: Uint8Array<ArrayBuffer>[] = [];
      for (let received = 0, part = await reader.read(); !part.done; part = await reader.read()) {
        checkSize((received += part.value.length));
        parts.push(part.value);
        progress?.(received, size);
        clearTimeout(timer);
        timer = setTimeout(stop, STALL_MS);
      }
      return [response, new Uint8Array(await new Blob(parts).arrayBuffer())];
    } catch (error) {
      this.signal?.throwIfAborted();
      throw new InstallError(`cannot download ${shown(url)}: ${reasonOf(error).message}`, { cause: error });
    } finally {
      clearTimeout(timer);
      this.signal?.removeEventListener("abort", stop);
      stopper.abort();
    }
  }

  async download(url: URL, progress: DownloadProgress): Promise<Uint8Array> {
    return (await this.get(url, "*/*", progress))[1]!;
  }

  private async readPage(name: string): Promise<Link[]> {
    const url = new URL(`${name}/`, this.root);
    const [response, bytes] = await this.get(url, ACCEPTED);
    const read = response.headers.get("content-type")?.includes("json") ? linksInJson : linksInHtml;
    try {
      return bytes ? read(new TextDecoder().decode(bytes), new URL(response.url || url)) : [];
    } catch (error) {
      throw new InstallError(`${shown(url)} is not a page of a package index: ${String(error)}`);
    }
  }

  private links(name: string): Promise<Link[]> {
    if (!this.pages.has(name)) this.pages.set(name, this.readPage(name));
    return this.pages.get(name)!;
  }

  /** The wheels that this Python can use: the newest first, and of one version the most suitable first. */
  async releases(name: string): Promise<Release[]> {
    const releases = (await this.links(name)).flatMap((link) => {
      const [, owner, number] = /^([^-]+)-([^-]+)(?:-[^-]+){3,4}\.whl$/.exec(link.filename) ?? [];
      const version = owner && normalizeName(owner) === name ? parseVersion(number) : undefined;
      const rank = version && allowsThisPython(link.requiresPython) ? suitability(link.filename) : 0;
      return rank ? [{ ...link, hashes: link.hashes.filter(isKnownHash), version: version!, rank }] : [];
    });
    return releases.sort((left, right) => compareVersions(right.version, left.version) || right.rank - left.rank);
  }

  /** Why `releases` is empty. */
  async explainAbsence(name: string): Promise<string> {
    const links = await this.links(name);
    if (!links.length) return `${shown(this.root)} has no package named ${name}`;
    return links.some(({ filename }) => filename.endsWith(".whl"))
      ? `${name} has no wheel for Python ${ENVIRONMENT.python_version}`
      : `${name} has no wheel, and Krait does not build packages from source`;
  }
}
