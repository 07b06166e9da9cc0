import { fuel } from "../../eval/fuel";
import { Owned, release, releaseInline, retain, Value } from "../../heap/references";
import { PyPattern } from "./pattern";
import { GroupSpans } from "./program";
import { raise } from "../../object/errors";
import { PyType, TypeFlag } from "../../object/type";
import { cast, None, typeName, valueOf } from "../../object/value";
import { acquireBytes, ByteView } from "../../types/bytes/buffer";
import { bytesFrom, bytesType } from "../../types/bytes/bytes";
import { TypeError } from "../../types/exceptions/hierarchy";
import { isStr, PyStr, substringInline } from "../../types/str/string";
import { newTuple, PyTuple } from "../../types/tuple/tuple";

//  0 references | 4 type | 8 length
/** The text that a pattern is matched against: a PyStr, or a ByteView that holds its bytes in place. */
@unmanaged
export class RegexSubject {
  references: u32;
  type: PyType;
  length: i32;

  @inline
  get isText(): bool {
    return this.type.has(TypeFlag.Str);
  }

  @inline
  get data(): usize {
    return this.isText ? changetype<PyStr>(this).data : changetype<ByteView>(this).data;
  }

  @inline
  get shift(): i32 {
    return this.isText ? <i32>changetype<PyStr>(this).shift : 0;
  }

  /** A position that the script gave, brought within the subject. */
  @inline
  clamp(position: i64): i32 {
    return <i32>min<i64>(max<i64>(position, 0), this.length);
  }

  /** An exact str or bytes. */
  slice(start: i32, end: i32): Owned {
    if (this.isText) return valueOf(substringInline(changetype<PyStr>(this), start, end));
    if (this.type == bytesType && end - start == this.length) return retain(valueOf(this));
    return valueOf(bytesFrom(this.data + start, end - start));
  }

  /** A group's text, or `otherwise`, which is borrowed. A mutable subject may have shrunk since the match. */
  @inline
  group(spans: GroupSpans, group: i32, otherwise: Value): Owned {
    const start = spans.start(group);
    return start < 0 ? retain(otherwise) : this.slice(min(start, this.length), min(spans.end(group), this.length));
  }

  /** The texts of the groups from 1 to `count`. */
  groups(spans: GroupSpans, count: i32, otherwise: Value): PyTuple | null {
    const texts = newTuple(count);
    for (let index = 0; texts && index < count; index++) {
      const text = this.group(spans, index + 1, otherwise);
      if (!text) {
        release(texts);
        return null;
      }
      texts.items[index] = text;
    }
    return texts;
  }

  dispose(): void {
    if (this.isText) releaseInline(changetype<PyStr>(this));
    else changetype<ByteView>(this).dispose();
  }
}

/** For `using`. */
export function acquireSubject(value: Value): RegexSubject | null {
  if (isStr(value)) return cast<RegexSubject>(retain(value));
  const view = acquireBytes(value);
  if (view || fuel.isTerminating) return changetype<RegexSubject | null>(view);
  return raise(TypeError, `expected string or bytes-like object, got '${typeName(value)}'`);
}

/** The same, if it is of the kind that the pattern is. */
export function acquireSubjectFor(pattern: PyPattern, value: Value): RegexSubject | null {
  const subject = acquireSubject(value);
  if (!subject || subject.isText == isStr(pattern.pattern) || pattern.pattern == None) return subject;
  const isText = subject.isText;
  subject.dispose();
  if (isText) return raise(TypeError, "cannot use a bytes pattern on a string-like object");
  return raise(TypeError, "cannot use a string pattern on a bytes-like object");
}
