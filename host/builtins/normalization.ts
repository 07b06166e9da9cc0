// Unicode's normal forms, by the engine, in pieces that are short enough to stop between.
import type { Progress } from "../compiler/meter.ts";

/** The engine orders marks by insertion, so its time can be the square of this. */
const PIECE_LENGTH = 512;
/** What may combine with, or move past, the character before it: marks, Hangul's later letters and Kirat Rai's vowels. */
const JOINS_BACKWARDS = /^[\p{M}\u1160-\u11ff\u{16d63}-\u{16d6a}]/u;
const UNITS_PER_REPORT = 16384;

function isBoundary(text: string, index: number): boolean {
  const isSecondHalf = (text.charCodeAt(index) & 0xfc00) === 0xdc00;
  return !isSecondHalf && !JOINS_BACKWARDS.test(String.fromCodePoint(text.codePointAt(index)!).normalize("NFKD"));
}

/** The decomposed form of text with a very long run of marks, in linear time. */
function decompose(
  form: string,
  text: string,
  classOf: (code: number) => number,
  count: (units: number) => void,
): string {
  const parts: string[] = [];
  /** The marks since the last starter, by their combining class. */
  let marks: string[][] = [];
  const endRun = (): void => {
    marks.forEach((same) => parts.push(same.join("")));
    marks = [];
  };
  for (const character of text) {
    for (const part of character.normalize(form.replace("C", "D"))) {
      const combining = classOf(part.codePointAt(0)!);
      if (combining) (marks[combining] ??= []).push(part);
      else if (marks.length) endRun();
      if (!combining) parts.push(part);
      count(16);
    }
  }
  endRun();
  return parts.join("");
}

export function normalizeInPieces(
  form: string,
  text: string,
  classOf: (code: number) => number,
  progress: Progress,
): string {
  let uncounted = 0;
  const count = (units: number): void => {
    if ((uncounted += units) < UNITS_PER_REPORT) return;
    progress(uncounted, 4 * uncounted);
    uncounted = 0;
  };
  let result = "";
  for (let start = 0, end; start < text.length; start = end) {
    for (end = start + PIECE_LENGTH; end < text.length && !isBoundary(text, end); end++) count(2);
    const piece = text.slice(start, end);
    const normal = (piece.length > 2 * PIECE_LENGTH ? decompose(form, piece, classOf, count) : piece).normalize(form);
    count(normal.length);
    result += normal;
  }
  return result;
}
