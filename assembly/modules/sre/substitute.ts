// Replacing matches, and the templates that say what with.

import { spendFuel } from "../../eval/fuel";
import { chargeForScan } from "../../eval/limits";
import { free } from "../../heap/allocator";
import { copyBytes } from "../../heap/bytes";
import { Own, Owned, retain, Value } from "../../heap/references";
import { newMatch, PyMatch } from "./match";
import { RegexMode, runRegex } from "./matcher";
import { modeAfterMatch, PyPattern } from "./pattern";
import { GroupSpans } from "./program";
import { acquireSubject, acquireSubjectFor, RegexSubject } from "./subject";
import { isCallable, startCall, startCallImported } from "../../object/calls";
import { wait } from "../../object/continuation";
import { Index } from "../../object/conversions";
import { char, Deferred, defineType, Raised, Status, Truth } from "../../object/declarations";
import { raise } from "../../object/errors";
import { allocateBytes, newInstance } from "../../object/memory";
import { cast, hasType, isSmallInt, None, PyObject, tagInt, typeName, untagInt, valueOf } from "../../object/value";
import { isBytesLike } from "../../types/bytes/buffer";
import { bytesFrom } from "../../types/bytes/bytes";
import { IndexError, RuntimeError, TypeError } from "../../types/exceptions/hierarchy";
import { isInt } from "../../types/int/int";
import { PyList } from "../../types/list/list";
import { newBuilder, StringBuilder } from "../../types/str/builder";
import { isStr, PyStr } from "../../types/str/string";
import { findCharacter } from "../../types/text/search";
import { pairOf, PyTuple, tupleFrom } from "../../types/tuple/tuple";

@unmanaged
export class PyRegexTemplate extends PyObject {
  /** Texts, with the number of a group between each two. */
  parts: Own<PyTuple>;
}

export const regexTemplateType = defineType<PyRegexTemplate>("_sre.SRE_Template");

/** A template of texts and group numbers in turn. */
export function newRegexTemplate(items: PyList): PyRegexTemplate | null {
  if (!(items.length & 1)) return raise(TypeError, "invalid template");
  for (let index = 1; index < items.length; index += 2) {
    const number = items.items[index];
    if (!isInt(number)) return raise(TypeError, "an integer is required");
    if (!isSmallInt(number) || untagInt(number) < 0) return raise(TypeError, "invalid template");
  }
  using parts = tupleFrom(items.items, items.length);
  const template = parts ? newInstance<PyRegexTemplate>(regexTemplateType) : null;
  if (template) template.parts = retain(parts!);
  return template;
}

/** Has `re` parse a replacement, or find it in its cache. */
function startCompileTemplate(pattern: PyPattern, replacement: Value): Deferred {
  using key: Owned = hashableText(replacement);
  using template = wait(key ? startCallImported("re", "_compile_template", pattern.value, key) : 0);
  if (!template || hasType(template, regexTemplateType)) return template;
  return raise(RuntimeError, `the result of compiling a replacement string is ${typeName(template)}`);
}

function hashableText(value: Value): Owned {
  if (!isStr(value) && !isBytesLike(value)) return retain(value);
  using subject = acquireSubject(value);
  return subject ? subject.slice(0, subject.length) : 0;
}

/** A new str or bytes, piece by piece. Bytes are kept in the builder as if they were ASCII. */
@unmanaged
class Output {
  builder: StringBuilder;
  /** How many pieces there are, for error messages. */
  count: i32;
  isText: bool;

  addSlice(source: RegexSubject, start: i32, end: i32): void {
    if (start >= end) return;
    this.count++;
    chargeForScan(end - start);
    if (this.isText) {
      this.builder.addSlice(changetype<PyStr>(source), start, end);
      return;
    }
    const bytes = this.builder.reserve(end - start, 0);
    if (!bytes) return;
    copyBytes(bytes.data + bytes.length, source.data + start, end - start);
    bytes.length += end - start;
  }

  /** Adds what a script gave. It fails if anything has failed so far. */
  add(piece: Value): Status {
    if (!this.builder.text) return false;
    if (isStr(piece) != this.isText || !(this.isText || isBytesLike(piece))) {
      raiseWrongPiece(this, piece);
      return false;
    }
    const source = acquireSubject(piece);
    if (!source) return false;
    this.addSlice(source, 0, source.length);
    source.dispose();
    return this.builder.text != null;
  }

  take(): Owned {
    if (this.isText) return valueOf(this.builder.take());
    const bytes = this.builder.text;
    return bytes ? valueOf(bytesFrom(bytes.data, bytes.length)) : 0;
  }

  dispose(): void {
    this.builder.dispose();
    free(changetype<usize>(this));
  }
}

function raiseWrongPiece(output: Output, piece: Value): Raised {
  const expected: PyStr = output.isText ? "str instance" : "a bytes-like object";
  return raise(TypeError, `sequence item ${output.count}: expected ${expected}, ${typeName(piece)} found`);
}

function newOutput(subject: RegexSubject): Output | null {
  const output = changetype<Output | null>(allocateBytes(offsetof<Output>()));
  if (!output) return null;
  output.builder = newBuilder();
  output.count = 0;
  output.isText = subject.isText;
  return output;
}

function addExpansion(output: Output, template: PyRegexTemplate, subject: RegexSubject, match: PyMatch): Status {
  const parts = template.parts;
  for (let index = 1; output.add(parts.items[index - 1]); index += 2) {
    if (index == parts.length) return true;
    const group = untagInt(parts.items[index]);
    if (group > <i64>match.pattern.groupCount) return raise(IndexError, "no such group");
    output.addSlice(subject, match.spans.start(<i32>group), min(match.spans.end(<i32>group), subject.length));
  }
  return false;
}

/** Fill in a template's group references and escapes, as `sub` does. */
@method
@keywords
function expand(self: PyMatch, template: Value): Deferred {
  using compiled = wait(startCompileTemplate(self.pattern, template));
  if (!compiled) return 0;
  const parts = cast<PyRegexTemplate>(compiled).parts;
  if (parts.length == 1) return retain(parts.items[0]);
  using subject = acquireSubject(self.string);
  if (!subject) return 0;
  using output = newOutput(subject);
  return output && addExpansion(output, cast<PyRegexTemplate>(compiled), subject, self) ? output.take() : 0;
}

/** Whether a replacement is a text with no backslash. */
function isPlainText(replacement: Value): Truth {
  if (!isStr(replacement) && !isBytesLike(replacement)) return 0;
  using text = acquireSubject(replacement);
  return text ? <i32>(findCharacter(text.data, text.length, text.shift, char("\\")) < 0) : -1;
}

function startSubstitute(self: PyPattern, replacement: Value, string: Value, limit: i64, givesCount: bool): Deferred {
  const isFunction: bool = isCallable(replacement);
  const isPlain: Truth = isFunction ? 0 : isPlainText(replacement);
  if (isPlain < 0) return 0;
  using template = wait(isFunction || isPlain ? None : startCompileTemplate(self, replacement));
  if (!template) return 0;
  using subject: RegexSubject = changetype<RegexSubject>(acquireSubjectFor(self, string));
  if (!changetype<usize>(subject)) return 0;
  using output: Output = changetype<Output>(newOutput(subject));
  if (!changetype<usize>(output)) return 0;
  const spans: GroupSpans = self.program.spans;
  let position: i32 = 0;
  let count: i64 = 0;
  let mode: RegexMode = RegexMode.Match;
  while (!limit || count < limit) {
    const found: Truth = runRegex(self.program, subject, position, subject.length, mode | RegexMode.Search);
    if (found < 0 || !spendFuel(1)) return 0;
    if (!found) break;
    count++;
    output.addSlice(subject, position, spans.start(0));
    position = spans.end(0);
    mode = modeAfterMatch(spans);
    if (isPlain) {
      if (!output.add(replacement)) return 0;
      continue;
    }
    using match: Owned = output.builder.text ? valueOf(newMatch(self, string, 0, subject.length)) : 0;
    if (!match) return 0;
    if (!isFunction) {
      if (!addExpansion(output, cast<PyRegexTemplate>(template), subject, cast<PyMatch>(match))) return 0;
      continue;
    }
    using piece = wait(startCall(replacement, match));
    if (!piece || (piece != None && !output.add(piece))) return 0;
  }
  if (count) output.addSlice(subject, position, subject.length);
  const result: Owned = count ? output.take() : output.builder.text ? subject.slice(0, subject.length) : 0;
  return givesCount ? valueOf(pairOf(result, tagInt(count))) : result;
}

/** Replace the matches, up to `count` of them, with a template or with what a function gives for each. */
@method
@keywords
function sub(self: PyPattern, repl: Value, string: Value, count: Index = 0): Deferred {
  return startSubstitute(self, repl, string, count, false);
}

/** Like `sub`, but give the number of replacements too. */
@method
@keywords
function subn(self: PyPattern, repl: Value, string: Value, count: Index = 0): Deferred {
  return startSubstitute(self, repl, string, count, true);
}
