// Matches one at a time, each from the end of the one before.

import { Own, Owned, retain, Value } from "../../heap/references";
import { visit } from "../../heap/walk";
import { newMatch } from "./match";
import { RegexMode, runRegex } from "./matcher";
import { modeAfterMatch, PyPattern } from "./pattern";
import { acquireSubjectFor, RegexSubject } from "./subject";
import { Index } from "../../object/conversions";
import { defineType, dispose } from "../../object/declarations";
import { newInstance } from "../../object/memory";
import { Slot } from "../../object/slots";
import { PyType } from "../../object/type";
import { ABSENT, None, PyObject, valueOf } from "../../object/value";

@unmanaged
export class PyRegexScanner extends PyObject {
  @member
  pattern: Own<PyPattern>;
  string: Owned;
  /** Null once a match has failed. */
  subject: RegexSubject | null;
  start: i32;
  end: i32;
  position: i32;
  mode: RegexMode;

  visitContents(): void {
    visit(valueOf(this.subject));
  }

  clearContents(): void {
    const subject = this.subject;
    this.subject = null;
    dispose(subject);
  }
}

export const regexScannerType = defineType<PyRegexScanner>("_sre.SRE_Scanner");

/** It has the name of what `finditer` gives in CPython. */
export const matchIteratorType = defineType<PyRegexScanner>("callable_iterator");

function newScanner(type: PyType, pattern: PyPattern, string: Value, pos: i64, endpos: i64): PyRegexScanner | null {
  using scanner = newInstance<PyRegexScanner>(type);
  const subject = scanner ? acquireSubjectFor(pattern, string) : null;
  if (!scanner || !subject) return null;
  scanner.pattern = retain(pattern);
  scanner.string = retain(string);
  scanner.subject = subject;
  scanner.start = subject.clamp(pos);
  scanner.position = scanner.start;
  scanner.end = subject.clamp(endpos);
  return scanner;
}

/** Give an object whose `match` and `search` go through the string. */
@method("scanner")
@keywords
function scannerOf(self: PyPattern, string: Value, pos: Index = 0, endpos: Index = i64.MAX_VALUE): Owned {
  return valueOf(newScanner(regexScannerType, self, string, pos, endpos));
}

/** Iterate over the matches that do not overlap. */
@method
@keywords
function finditer(self: PyPattern, string: Value, pos: Index = 0, endpos: Index = i64.MAX_VALUE): Owned {
  return valueOf(newScanner(matchIteratorType, self, string, pos, endpos));
}

function scanOn(self: PyRegexScanner, mode: RegexMode, exhausted: Value): Owned {
  const subject = self.subject;
  if (!subject) return exhausted;
  const program = self.pattern.program;
  const found = runRegex(program, subject, self.position, self.end, self.mode | mode);
  if (found < 0) return 0;
  if (!found) {
    self.clearContents();
    return exhausted;
  }
  self.position = program.spans.end(0);
  self.mode = modeAfterMatch(program.spans);
  return valueOf(newMatch(self.pattern, self.string, self.start, self.end));
}

/** Match where the last match ended. */
@method("match", regexScannerType)
function matchNext(self: PyRegexScanner): Owned {
  return scanOn(self, RegexMode.Match, None);
}

/** Find the next match. */
@method("search", regexScannerType)
function searchNext(self: PyRegexScanner): Owned {
  return scanOn(self, RegexMode.Search, None);
}

@slot(Slot.Next, matchIteratorType)
function nextMatch(self: PyRegexScanner): Owned {
  return scanOn(self, RegexMode.Search, ABSENT);
}
