// Finding codecs and error handlers by name.

import { decodeWide, encodeToUnits } from "./utf16";
import { decodeAscii, decodeUtf8, encodeAscii, encodeLatin1, encodeUtf8 } from "./utf8";
import { startImportModule } from "../eval/imports";
import { Own, Owned, release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { getOptionalAttribute, succeeded } from "../object/attributes";
import { isCallable, startCall } from "../object/calls";
import { settle, wait } from "../object/continuation";
import { char, Deferred, defineModule, Raised, Status, statusResult, Truth } from "../object/declarations";
import { errorMatches, raise, restoreWithNote, takeError, warn } from "../object/errors";
import { NativeDefinition } from "../object/native";
import { setItem, truthOf } from "../object/protocols";
import { ABSENT, cast, hasType, None, tagInt, typeName, valueOf } from "../object/value";
import { acquireBytes, BufferFlag, isBytesLike, requestBuffer } from "../types/bytes/buffer";
import { bytearrayType, isByteArray, PyByteArray } from "../types/bytes/bytearray";
import { bytesFrom, bytesType, isBytes } from "../types/bytes/bytes";
import { dictDelete, dictGetString, dictSet, newDict, PyDict } from "../types/dict/dict";
import { BaseException, LookupError, RuntimeWarning, TypeError, ValueError } from "../types/exceptions/hierarchy";
import { newNativeFunction } from "../types/functions/callables";
import { itemCountOf, itemsOf, listAppend, newList, PyList } from "../types/list/list";
import { PyMemoryView } from "../types/memoryview/memoryview";
import { newBuilder } from "../types/str/builder";
import { exactString, isStr, PyStr, stringFromLatin1, strType } from "../types/str/string";
import { equalBytes } from "../types/text/characters";
import { isTuple, PyTuple } from "../types/tuple/tuple";

/** The codec registry, and the codecs and error handlers that are built in. */
export const codecsModule = defineModule("_codecs");

@unmanaged
class CodecRegistry {
  searchFunctions: Own<PyList | null>;
  cache: Own<PyDict | null>;
  handlers: Own<PyDict | null>;
  hasEncodings: bool;
}

const codecRegistry = staticData<CodecRegistry>();

export const enum NativeCodec {
  Other,
  Utf8,
  Ascii,
  Latin1,
}

/** A short name in lower case and without separators, as a number. Any long one gives 0. */
export function encodingKey(encoding: PyStr): u64 {
  if (!encoding.isAscii) return 0;
  let key: u64 = 0;
  for (let index = 0; index < encoding.length; index++) {
    const character = <u32>load<u8>(encoding.data + index);
    if (character == char("-") || character == char("_")) continue;
    if (key >> 56 || !character) return 0;
    key = (key << 8) | (character - char("A") < 26 ? character | 0x20 : character);
  }
  return key;
}

/** `encodingKey`, for a literal that is in that form already. */
@inline
function keyOf(name: PyStr): u64 {
  return bswap(load<u64>(name.data)) >> (<u64>(64 - (name.length << 3)));
}

/** Which of the codecs that need no lookup a name stands for. */
export function nativeCodecOf(encoding: PyStr): NativeCodec {
  if (encoding == "ascii") return NativeCodec.Ascii;
  const key = encodingKey(encoding);
  if (key == keyOf("utf8")) return NativeCodec.Utf8;
  if (key == keyOf("ascii") || key == keyOf("usascii")) return NativeCodec.Ascii;
  return key == keyOf("latin1") || key == keyOf("iso88591") ? NativeCodec.Latin1 : NativeCodec.Other;
}

export function checkCodecName(name: PyStr): Status {
  for (let index = 0; index < name.length; index++) {
    if (!name.at(index)) return raise(ValueError, "embedded null character");
  }
  if (name.isAscii) return true;
  return succeeded(valueOf(encodeUtf8(name)));
}

/** Imports `encodings`, whose search function has to be the first, when the registry is first used. */
function startPrepareRegistry(): Deferred {
  if (!codecRegistry.searchFunctions) codecRegistry.searchFunctions = newList();
  if (!codecRegistry.cache) codecRegistry.cache = newDict();
  if (!codecRegistry.searchFunctions || !codecRegistry.cache) return 0;
  if (codecRegistry.hasEncodings) return None;
  using module = wait(startImportModule("encodings"));
  codecRegistry.hasEncodings = module != 0;
  return module ? None : 0;
}

/** Add a function that takes an encoding's name and gives its CodecInfo, or None. */
@method("register")
function registerSearchFunction(searchFunction: Value): Deferred {
  if (!isCallable(searchFunction)) return raise(TypeError, "argument must be callable");
  const prepared = wait(startPrepareRegistry());
  return prepared ? statusResult(listAppend(codecRegistry.searchFunctions!, searchFunction)) : 0;
}

/** Remove a search function, and forget what has been looked up. */
@method("unregister")
function unregisterSearchFunction(searchFunction: Value): Status {
  const functions = codecRegistry.searchFunctions;
  for (let index = 0; functions && index < functions.length; index++) {
    if (functions.items[index] != searchFunction) continue;
    const cache = newDict();
    if (!cache) return false;
    release(codecRegistry.cache);
    codecRegistry.cache = cache;
    return setItem(functions.value, tagInt(index), 0);
  }
  return true;
}

/** Lower case, with one underscore for each inner run of anything but ASCII letters, digits and dots. */
function normalizeEncoding(encoding: PyStr): PyStr | null {
  const name = newBuilder();
  let isAfterGap = false;
  for (let index = 0; index < encoding.length; index++) {
    const character = encoding.at(index);
    const isKept = (character | 0x20) - char("a") < 26 || character - char("0") < 10 || character == char(".");
    if (isKept && isAfterGap && name.length) name.add("_");
    if (isKept) name.addCharacter(character | 0x20);
    isAfterGap = !isKept;
  }
  return name.finish();
}

/** Give the CodecInfo of an encoding. */
@method("lookup")
function startLookupCodec(encoding: PyStr): Deferred {
  const known: Value = codecRegistry.cache ? dictGetString(codecRegistry.cache!, encoding) : 0;
  if (known) return retain(known);
  if (!checkCodecName(encoding)) return 0;
  const prepared = wait(startPrepareRegistry());
  using name: PyStr | null = prepared ? normalizeEncoding(encoding) : null;
  if (!name) return 0;
  const cached: Value = dictGetString(codecRegistry.cache!, name);
  // From its second use, a spelling is found as it stands.
  if (cached)
    return encoding.type != strType || dictSet(codecRegistry.cache!, encoding.value, cached) ? retain(cached) : 0;
  for (let index = 0; index < codecRegistry.searchFunctions!.length; index++) {
    using search: Value = retain(codecRegistry.searchFunctions!.items[index]);
    using codec = wait(startCall(search, valueOf(name)));
    if (!codec) return 0;
    if (codec == None) continue;
    if (!isTuple(codec) || itemCountOf(codec) != 4) {
      return raise(TypeError, "codec search functions must return 4-tuples");
    }
    if (!dictSet(codecRegistry.cache!, valueOf(name), codec)) return 0;
    return codec;
  }
  return raise(LookupError, `unknown encoding: ${encoding}`);
}

/** Looks up a codec that converts between text and bytes. `alternative`, unless empty, is what to use for others. */
export function startLookupTextCodec(encoding: PyStr, alternative: PyStr): Deferred {
  using codec = wait(startLookupCodec(encoding));
  if (!codec) return 0;
  using flag = getOptionalAttribute(codec, "_is_text_encoding");
  const isText = flag == ABSENT ? 1 : flag ? truthOf(flag) : -1;
  if (isText < 0) return 0;
  if (isText) return codec;
  if (!alternative.length) return raise(LookupError, `'${encoding}' is not a text encoding`);
  return raise(LookupError, `'${encoding}' is not a text encoding; use ${alternative} to handle arbitrary codecs`);
}

function noteFailedCodec(encoding: PyStr, isEncoding: bool): Raised {
  if (!errorMatches(BaseException)) return 0;
  const exception = takeError();
  const note = `${isEncoding ? "encoding" : "decoding"} with '${encoding}' codec failed`;
  return restoreWithNote(exception, note);
}

function startApplyCodec(codec: Value, object: Value, encoding: PyStr, errors: Value, isEncoding: bool): Deferred {
  using result = wait(startCall(cast<PyTuple>(codec).items[isEncoding ? 0 : 1], object, errors));
  if (!result) return noteFailedCodec(encoding, isEncoding);
  if (isTuple(result) && itemCountOf(result) == 2) return retain(itemsOf(result)[0]);
  if (isEncoding) return raise(TypeError, "encoder must return a tuple (object, integer)");
  return raise(TypeError, "decoder must return a tuple (object,integer)");
}

/** Encode an object with the codec that is registered for an encoding. */
@method("encode")
@keywords
function encodeObject(obj: Value, encoding: PyStr = "utf-8", errors: PyStr = "strict"): Deferred {
  using codec = wait(startLookupCodec(encoding));
  return codec ? startApplyCodec(codec, obj, encoding, errors.value, true) : 0;
}

/** Decode an object with the codec that is registered for an encoding. */
@method("decode")
@keywords
function decodeObject(obj: Value, encoding: PyStr = "utf-8", errors: PyStr = "strict"): Deferred {
  using codec = wait(startLookupCodec(encoding));
  return codec ? startApplyCodec(codec, obj, encoding, errors.value, false) : 0;
}

/** 2 for "utf-16" and 4 for "utf-32", which need no lookup either. Otherwise 0. */
function wideUnitSizeOf(encoding: PyStr): i32 {
  const key = encodingKey(encoding);
  return key == keyOf("utf16") ? 2 : key == keyOf("utf32") ? 4 : 0;
}

/** The result of a codec's function without its count. It consumes the pair. */
function withoutCount(result: PyTuple | null): Owned {
  using pair = result;
  return pair ? retain(pair.items[0]) : 0;
}

function startEncodeRegistered(text: PyStr, encoding: PyStr, errors: PyStr): Deferred {
  const unitSize: i32 = wideUnitSizeOf(encoding);
  if (unitSize) return valueOf(encodeToUnits(text, errors, unitSize, 0));
  using codec = wait(startLookupTextCodec(encoding, "codecs.encode()"));
  if (!codec) return 0;
  using result = wait(startApplyCodec(codec, text.value, encoding, errors.value, true));
  if (!result || isBytes(result)) return result;
  if (!isByteArray(result)) {
    const advice = "use codecs.encode() to encode to arbitrary types";
    return raise(TypeError, `'${encoding}' encoder returned '${typeName(result)}' instead of 'bytes'; ${advice}`);
  }
  const warning = `encoder ${encoding} returned bytearray instead of bytes; use codecs.encode() to encode to arbitrary types`;
  if (!warn(RuntimeWarning, warning)) return 0;
  return valueOf(bytesFrom(cast<PyByteArray>(result).data, cast<PyByteArray>(result).length));
}

/** Encode the text as bytes. `errors` names the handler for what the encoding cannot express. */
@method("encode", strType)
@keywords
export function startEncode(self: PyStr, encoding: PyStr = "utf-8", errors: PyStr = "strict"): Deferred {
  if (errors != "strict" && !checkCodecName(errors)) return 0;
  const codec = encoding == "utf-8" ? NativeCodec.Utf8 : nativeCodecOf(encoding);
  if (codec == NativeCodec.Other) return startEncodeRegistered(self, encoding, errors);
  if (codec == NativeCodec.Utf8) return valueOf(encodeUtf8(self, errors));
  return valueOf(codec == NativeCodec.Ascii ? encodeAscii(self, errors) : encodeLatin1(self, errors));
}

function startDecodeRegistered(value: Value, encoding: PyStr, errors: PyStr): Deferred {
  const unitSize: i32 = wideUnitSizeOf(encoding);
  if (unitSize) return withoutCount(decodeWide(value, errors, unitSize, 0, true));
  using view: PyMemoryView | null = requestBuffer(value, BufferFlag.Simple);
  if (!view) return 0;
  if (!view.length) return checkCodecName(encoding) ? "".value : 0;
  using codec = wait(startLookupTextCodec(encoding, "codecs.decode()"));
  if (!codec) return 0;
  using result = wait(startApplyCodec(codec, valueOf(view), encoding, errors.value, false));
  if (!result || isStr(result)) return result;
  const advice = "use codecs.decode() to decode to arbitrary types";
  return raise(TypeError, `'${encoding}' decoder returned '${typeName(result)}' instead of 'str'; ${advice}`);
}

function decodeNatively(value: Value, codec: NativeCodec, errors: PyStr): PyStr | null {
  using view = acquireBytes(value);
  if (!view) return null;
  if (codec == NativeCodec.Utf8) return decodeUtf8(view.data, view.length, errors);
  if (codec == NativeCodec.Ascii) return decodeAscii(view.data, view.length, errors);
  return stringFromLatin1(view.data, view.length);
}

/** Decode the bytes as text. `errors` names the handler for what is not valid in the encoding. */
@method("decode", bytesType, bytearrayType)
@keywords
export function startDecode(self: Value, encoding: PyStr = "utf-8", errors: PyStr = "strict"): Deferred {
  if (!hasType(self, bytesType) && !isBytesLike(self)) {
    if (isStr(self)) return raise(TypeError, "decoding str is not supported");
    return raise(TypeError, `decoding to str: need a bytes-like object, ${typeName(self)} found`);
  }
  if (errors != "strict" && !checkCodecName(errors)) return 0;
  const codec = encoding == "utf-8" ? NativeCodec.Utf8 : nativeCodecOf(encoding);
  if (codec == NativeCodec.Other) return startDecodeRegistered(self, encoding, errors);
  return valueOf(decodeNatively(self, codec, errors));
}

/** The standard handlers are this module's functions that are named `<handler>_errors`. */
function standardHandler(name: PyStr): NativeDefinition | null {
  const suffix = "_errors";
  for (let native = codecsModule.firstFunction; native; native = native.next) {
    const full = native.name;
    if (!name.isAscii || full.length != name.length + suffix.length) continue;
    const hasSuffix = equalBytes(full.data + name.length, suffix.data, suffix.length);
    if (hasSuffix && equalBytes(full.data, name.data, name.length)) return native;
  }
  return null;
}

function errorHandlers(): PyDict | null {
  if (!codecRegistry.handlers) codecRegistry.handlers = newDict();
  return codecRegistry.handlers;
}

/** Give the error handler that has this name. */
@method("lookup_error")
export function lookupErrorHandler(name: PyStr): Owned {
  const handlers = errorHandlers();
  if (!handlers) return 0;
  if (!dictGetString(handlers, name)) {
    if (!checkCodecName(name)) return 0;
    const standard = standardHandler(name);
    if (!standard) return raise(LookupError, `unknown error handler name '${name}'`);
    using module = settle(startImportModule("_codecs"));
    using handler = module ? newNativeFunction(standard, module) : null;
    if (!handler || !registerError(name, handler.value)) return 0;
  }
  return retain(dictGetString(handlers, name));
}

/** Name a function that takes a Unicode error, and gives a replacement and the position to go on from. */
@method
function registerError(errors: PyStr, handler: Value): Status {
  if (!isCallable(handler)) return raise(TypeError, "handler must be callable");
  const handlers = checkCodecName(errors) ? errorHandlers() : null;
  using name = handlers ? exactString(errors) : null;
  return name != null && dictSet(handlers!, valueOf(name), handler);
}

/** Remove an error handler, and say whether there was one. */
@method("_unregister_error")
function unregisterError(errors: PyStr): Truth {
  if (standardHandler(errors)) return raise(ValueError, `cannot un-register built-in error handler '${errors}'`);
  const handlers = checkCodecName(errors) ? errorHandlers() : null;
  return handlers ? dictDelete(handlers, errors.value) : -1;
}
