// Draws bytecode, the JIT's doings and an object's bytes.
import { byId, duration, element, faint, note, row, table } from "./dom.ts";
import type { Inspected, Listing } from "./messages.ts";

/** From tools/playground.ts: the fields of each native type's struct, with their offsets. */
declare const STRUCTS: Record<string, [offset: number, name: string][]>;

const MAX_JIT_EVENTS = 500;
/** A count from here up is never brought to zero. */
const IMMORTAL = 0x20000000;

const hex = (number: number | bigint): string => `0x${number.toString(16)}`;
const bytesAsText = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");

function setOptions(list: HTMLElement, names: string[]): void {
  // Replacing them would close a list that is open.
  if ([...list.children].map((option) => option.textContent).join() === names.join()) return;
  list.replaceChildren(...names.map((name) => new Option(name)));
}

export function drawListing({ functions, names, chosen, instructions }: Listing): void {
  const menu = byId<HTMLSelectElement>("functions");
  setOptions(menu, functions);
  setOptions(byId("names"), names);
  menu.value = chosen ?? "";
  menu.parentElement!.hidden = !chosen;
  if (!chosen)
    return byId("instructions").replaceChildren(
      note("Run a program that defines a function. Its instructions rewrite themselves for the types that they meet."),
    );
  const showsSpecialised = byId<HTMLInputElement>("specialised").checked;
  const rows = instructions.map(({ line, offset, name, baseName, operands, isTarget }) => {
    const isChanged = showsSpecialised && name !== baseName;
    const cells = [faint(line ?? ""), faint(`${isTarget ? "▸" : " "}${String(offset).padStart(3)}`)];
    const shown = isChanged ? element("mark", "", name) : baseName;
    return row([...cells, shown, faint(isChanged ? baseName : ""), operands], line === null ? "" : "starts-line");
  });
  const count = instructions.filter(({ name, baseName }) => name !== baseName).length;
  byId("bytecode-note").textContent = `${count} of ${instructions.length} instructions have specialised`;
  byId("instructions").replaceChildren(table(["line", "offset", "instruction", "was", "operands"], rows));
}

export function clearJit(): void {
  byId("jit").replaceChildren(
    note("Nothing has been compiled. The JIT turns functions and loops into Wasm once they are hot."),
  );
  byId("jit-count").textContent = "";
}

export function noteJitEvent(message: string, milliseconds: number): void {
  const panel = byId("jit");
  if (!panel.querySelector("table")) panel.replaceChildren(table(["after", "code", "what happened"], []));
  const events = panel.firstElementChild!;
  const [, subject = "", outcome = message] = /^jit: (.*?): (.*)/s.exec(message) ?? [];
  const isCompiled = outcome.startsWith("compiled");
  if (events.children.length < MAX_JIT_EVENTS)
    events.append(
      row([faint(duration(milliseconds)), subject, element("span", isCompiled ? "compiled" : "faint", outcome)]),
    );
  if (isCompiled) byId("jit-count").textContent = String(Number(byId("jit-count").textContent) + 1);
}

function meaningOf(name: string, bytes: Uint8Array, { type }: Inspected): string {
  const number = bytes.reduceRight((total, byte) => total * 256n + BigInt(byte), 0n);
  if (name === "refcount") return number >= IMMORTAL ? "immortal" : `${number} (1 is the inspector's)`;
  if (name === "type") return `${hex(number)} → ${type}`;
  if (name === "number") return String(new DataView(bytes.slice().buffer).getFloat64(0, true));
  if (name === "items" && bytes[0] & 1) return `the integer ${BigInt.asIntN(64, number) >> 1n}`;
  if (name === "characters" || name === "bytes") return String.fromCharCode(...bytes).replace(/[^ -~]/g, "·");
  return !name ? "" : number < 65536 ? String(number) : hex(number);
}

function fieldRows(object: Inspected, bytes: Uint8Array): HTMLElement[] {
  const fields = STRUCTS[object.nativeType] ?? [];
  const starts = new Map<number, string>([[0, "refcount"], [4, "type"], [8, ""], ...fields]);
  const rows: HTMLElement[] = [];
  for (let [offset, name] = [0, ""]; offset < bytes.length;) {
    name = starts.get(offset) ?? (/^(characters|bytes|items|limbs)$/.test(name) ? name : "");
    const end = Math.min(offset + 8, bytes.length, ...[...starts.keys()].filter((start) => start > offset));
    const part = bytes.subarray(offset, end);
    const colour = offset < 8 ? `field-${name}` : name ? "field-own" : "faint";
    const shown = element("span", `bytes ${colour}`, bytesAsText(part));
    const label = element("span", colour, offset < 8 ? `header: ${name}` : name);
    rows.push(row([faint(`+${offset}`), shown, label, meaningOf(name, part, object)]));
    offset = end;
  }
  return rows;
}

export function drawObject(object: Inspected | string): void {
  const panel = byId("object");
  if (typeof object === "string") return panel.replaceChildren(element("p", "error", object));
  const { value, text, type, bytes } = object;
  const place = bytes ? `at ${hex(value)} in linear memory` : "with no header: it is all in these 64 bits";
  const heading = element("p", "", element("code", "", text), faint(`  ${type}, ${place}`));
  const word = element("span", "bytes field-own", bytesAsText(new Uint8Array(BigUint64Array.of(value).buffer)));
  const tag = value & 1n ? "low bit 1: an integer in the other 63" : "low bits 10: a float, rotated";
  const rows = bytes ? fieldRows(object, bytes) : [row([faint("+0"), word, "value", tag])];
  panel.replaceChildren(heading, table(["offset", "bytes", "field", "meaning"], rows));
}
