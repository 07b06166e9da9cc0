// The character sets of the East Asian encodings, as modules of data that host/python/_east_asian.py reads.
import { askReference } from "../shared/reference.ts";

export async function eastAsianTables(): Promise<Map<string, Uint8Array>> {
  const sources = await askReference<Record<string, string>>("tools/east-asian/probe.py");
  const encoder = new TextEncoder();
  return new Map(Object.entries(sources).map(([name, source]) => [`_charsets/${name}.py`, encoder.encode(source)]));
}
