import type { Program, Statement } from "./program.ts";

/** Deletes statements, then whole definitions, for as long as `fails` holds and there is time. */
export function shrink(
  original: Program[],
  suspect: number | undefined,
  fails: (programs: Program[]) => boolean,
  milliseconds: number,
): Program[] {
  const deadline = Date.now() + milliseconds;
  let programs = structuredClone(original);

  function deleteFrom(items: unknown[]): void {
    for (let run = Math.ceil(items.length / 2); run > 0; run = run === 1 ? 0 : Math.ceil(run / 2)) {
      for (let end = items.length; end > 0 && Date.now() < deadline; end -= run) {
        const start = Math.max(0, end - run);
        const removed = items.splice(start, end - start);
        if (programs.length === 0 || !fails(programs)) items.splice(start, 0, ...removed);
      }
    }
  }

  // Inner blocks come first: a definition can go only once nothing uses it.
  function shrinkBlock(block: Statement[]): void {
    for (const part of block.flat()) if (typeof part !== "string") shrinkBlock(part);
    deleteFrom(block);
  }

  const alone = programs.filter(({ seed }) => seed === suspect);
  if (alone.length > 0 && fails(alone)) programs = alone;
  else deleteFrom(programs);
  for (const { body } of programs) shrinkBlock(body);
  return programs;
}
