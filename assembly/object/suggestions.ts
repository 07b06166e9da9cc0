// "Did you mean ...?", by the same edit distance as CPython, so that the same names are offered.

import { char, Raised } from "./declarations";
import { raise } from "./errors";
import { cast, Vector } from "./value";
import { TypeError } from "../types/exceptions/hierarchy";
import { equalStrings, PyStr } from "../types/str/string";

const MAX_NAME_LENGTH = 40;
const MOVE_COST = 2;
const CASE_COST = 1;
const row = memory.data((MAX_NAME_LENGTH + 1) * 4, 4);

function substitutionCost(left: u32, right: u32): i32 {
  if (left == right) return 0;
  return (left ^ right) == 32 && (left | 32) - char("a") < 26 ? CASE_COST : MOVE_COST;
}

function editDistance(left: PyStr, right: PyStr): i32 {
  for (let column = 0; column <= right.length; column++) store<i32>(row + (column << 2), column * MOVE_COST);
  for (let index = 0; index < left.length; index++) {
    let diagonal = load<i32>(row);
    store<i32>(row, diagonal + MOVE_COST);
    for (let column = 1; column <= right.length; column++) {
      const cell = row + (column << 2);
      const above = load<i32>(cell);
      const substituted = diagonal + substitutionCost(left.at(index), right.at(column - 1));
      store<i32>(cell, min(substituted, min(above, load<i32>(cell - 4)) + MOVE_COST));
      diagonal = above;
    }
  }
  return load<i32>(row + (right.length << 2));
}

/** The nearest of some strings to `name`, borrowed, if one is near enough. */
export function closestName(name: PyStr, candidates: Vector, count: i32): PyStr | null {
  let best: PyStr | null = null;
  let bestDistance = i32.MAX_VALUE;
  for (let index = 0; index < count; index++) {
    const candidate = cast<PyStr>(candidates[index]);
    if (max(name.length, candidate.length) > MAX_NAME_LENGTH || equalStrings(name, candidate)) continue;
    const distance = editDistance(name, candidate);
    if (distance >= bestDistance || distance > ((name.length + candidate.length + 3) * MOVE_COST) / 6) continue;
    best = candidate;
    bestDistance = distance;
  }
  return best;
}

export function raiseUnexpectedKeyword(callee: PyStr, keyword: PyStr, candidates: Vector, count: i32): Raised {
  const closest = closestName(keyword, candidates, count);
  if (!closest) return raise(TypeError, `${callee}() got an unexpected keyword argument '${keyword}'`);
  return raise(TypeError, `${callee}() got an unexpected keyword argument '${keyword}'. Did you mean '${closest}'?`);
}
