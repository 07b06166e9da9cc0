import { PyContext } from "../eval/context";
import { thread } from "../eval/thread";
import { IMMORTAL_COUNT, Own, Owned, release, retain, Value } from "../heap/references";
import { staticData } from "../heap/static-data";
import { startCallMethod, startCallVector } from "../object/calls";
import { wait } from "../object/continuation";
import { Deferred, defineModule, defineType, showRepr, Status } from "../object/declarations";
import { errorOccurred, raise, raiseWith } from "../object/errors";
import { startIterate } from "../object/iteration";
import { storeTypeAttribute } from "../object/lookup";
import { newInstance } from "../object/memory";
import { hashOf } from "../object/protocols";
import { Slot } from "../object/slots";
import { PyType, TypeFlag } from "../object/type";
import {
  ABSENT,
  boolValue,
  cast,
  hasType,
  Keywords,
  MISSING,
  None,
  NotImplemented,
  PyObject,
  tagInt,
  True,
  valueOf,
  Vector,
} from "../object/value";
import { dictDelete, dictGet, dictSet, newDict, PyDict } from "../types/dict/dict";
import { equalDicts, equalityResult } from "../types/dict/methods";
import { copyDict } from "../types/dict/update";
import { KeyError, LookupError, RuntimeError, TypeError, ValueError } from "../types/exceptions/hierarchy";
import { addTypeToModule, PyModule } from "../types/module";
import { newBuilder } from "../types/str/builder";
import { isStr, PyStr } from "../types/str/string";

/** Context variables. */
export const contextVariablesModule = defineModule("_contextvars");

//  0 refcount | 4 type | 8 name | 16 fallback | 24 cached | 32 cachedVersion
@unmanaged
export class PyContextVariable extends PyObject {
  /** The name that it was given. */
  @member
  name: Owned;
  fallback: Owned;
  /** Its value, or 0, in the contexts of `cachedVersion`, which own it. */
  cached: Value;
  cachedVersion: i64;
}

//  0 refcount | 4 type | 8 variable | 12 context | 16 oldValue | 24 isUsed
@unmanaged
export class PyContextToken extends PyObject {
  /** The variable that was set. */
  @member("var")
  variable: Own<PyContextVariable>;
  context: Own<PyContext>;
  oldValue: Owned;
  isUsed: bool;
}

/** The values that context variables have, for the code that runs in it. */
export const contextType = defineType<PyContext>("_contextvars.Context", TypeFlag.AllowsWeakReferences);
/** A variable that has its own value in each context. */
export const contextVariableType = defineType<PyContextVariable>("_contextvars.ContextVar");
/** A record of the value that a context variable had before it was set. */
export const contextTokenType = defineType<PyContextToken>("_contextvars.Token");
/** The type of the old value of a variable that had none. */
export const missingValueType = defineType<PyObject>("Token.MISSING");

@unmanaged
class ContextVersions {
  latest: i64;
}

const versions = staticData<ContextVersions>();
const missing = staticData<PyObject>();

@moduleSetup
function setUp(module: PyModule): Status {
  missing.refcount = IMMORTAL_COUNT;
  missing.type = missingValueType;
  release(storeTypeAttribute(contextTokenType, "MISSING", missing.value));
  return (
    !errorOccurred() &&
    addTypeToModule(module, contextType) &&
    addTypeToModule(module, contextVariableType) &&
    addTypeToModule(module, contextTokenType)
  );
}

/** A copy of `source`, or an empty context. */
function newContext(source: PyContext | null): PyContext | null {
  using values: PyDict | null = source ? retain(source.values) : newDict();
  const context = values ? newInstance<PyContext>(contextType) : null;
  if (!context) return null;
  context.values = retain(values!);
  context.version = source ? source.version : 0;
  return context;
}

/** Borrowed. */
function ensureContext(): PyContext | null {
  if (!thread.context) thread.context = newContext(null);
  return thread.context;
}

function refreshCache(variable: PyContextVariable, context: PyContext): void {
  const value = dictGet(context.values, variable.value);
  variable.cached = value == ABSENT ? 0 : value;
  variable.cachedVersion = context.version;
}

/** The value in the current context, borrowed, or 0 if there is none. It cannot fail. */
@inline
export function readContextVariable(variable: PyContextVariable): Value {
  const context = thread.context;
  if (!context) return 0;
  if (variable.cachedVersion != context.version) refreshCache(variable, context);
  return variable.cached;
}

/** A value of 0 removes it from the current context. */
export function writeContextVariable(variable: PyContextVariable, value: Value): Status {
  const context = ensureContext();
  if (!context) return false;
  if (context.values.refcount > 1) {
    const own = copyDict(context.values);
    if (!own) return false;
    release(context.values);
    context.values = own;
  }
  versions.latest++;
  context.version = versions.latest;
  if (value) return dictSet(context.values, variable.value, value);
  if (!dictDelete(context.values, variable.value)) return raiseWith(LookupError, variable.value);
  return true;
}

/** Return a copy of the current context. */
@method("copy_context")
export function copyCurrentContext(): PyContext | null {
  return newContext(thread.context);
}

@slot(Slot.Construct, contextType)
function constructContext(_type: PyType, _args: Vector, count: i32, keywords: Keywords): PyContext | null {
  if (count || keywords) return raise(TypeError, "Context() does not accept any arguments");
  return newContext(null);
}

/** Return a context with the same values. */
@method
function copy(self: PyContext): PyContext | null {
  return newContext(self);
}

/** Call a function with this as the current context. */
@method
function run(self: PyContext, args: Vector, count: i32, keywords: Keywords): Deferred {
  if (!count) return raise(TypeError, "run() missing 1 required positional argument");
  if (self.isEntered) return raise(RuntimeError, `cannot enter context: ${showRepr(self.value)} is already entered`);
  using previous: Value = valueOf(thread.context);
  thread.context = retain(self);
  self.isEntered = true;
  const result = wait(startCallVector(args[0], 0, args.skip(1), count - 1, keywords));
  self.isEntered = false;
  release(thread.context);
  thread.context = cast<PyContext | null>(retain(previous));
  return result;
}

/** Return a variable's value in this context, or the default. */
@method("get")
function lookUp(self: PyContext, key: Value, default_: Value = None): Value {
  if (!hasType(key, contextVariableType))
    return raise(TypeError, `a ContextVar key was expected, got ${showRepr(key)}`);
  const value = dictGet(self.values, key);
  return value == ABSENT ? default_ : value;
}

@slot(Slot.GetItem)
function subscript(self: PyContext, key: Value): Value {
  const value = lookUp(self, key, ABSENT);
  return value == ABSENT ? raiseWith(KeyError, key) : value;
}

@slot(Slot.Contains)
function contains(self: PyContext, key: Value): Owned {
  const value = lookUp(self, key, ABSENT);
  return value ? boolValue(value != ABSENT) : 0;
}

@slot(Slot.Length)
function measure(self: PyContext): Owned {
  return tagInt(self.values.length);
}

@slot(Slot.Iterate)
function iterateVariables(self: PyContext): Deferred {
  return startIterate(self.values.value);
}

/** Return the variables that have a value. */
@method
function keys(self: PyContext): Deferred {
  return startCallMethod(self.values.value, "keys");
}

/** Return the values of the variables. */
@method
function values(self: PyContext): Deferred {
  return startCallMethod(self.values.value, "values");
}

/** Return the pairs of a variable and its value. */
@method
function items(self: PyContext): Deferred {
  return startCallMethod(self.values.value, "items");
}

@slot(Slot.Equal, Slot.NotEqual)
function compareContexts(self: PyContext, other: Value, slot: Slot): Owned {
  if (!hasType(other, contextType)) return NotImplemented;
  using left = retain(self.values);
  using right = retain(cast<PyContext>(other).values);
  return equalityResult(equalDicts(left, right), slot);
}

export function newContextVariable(name: Value, fallback: Value): PyContextVariable | null {
  const variable = newInstance<PyContextVariable>(contextVariableType);
  if (!variable) return null;
  variable.name = retain(name);
  variable.fallback = retain(fallback);
  return variable;
}

@slot(Slot.Construct, contextVariableType)
@keywordOnly("default")
function constructVariable(_type: PyType, name: Value, default_: Value = MISSING): PyContextVariable | null {
  if (!isStr(name)) return raise(TypeError, "context variable name must be a str");
  return hashOf(name) == -1 ? null : newContextVariable(name, default_);
}

/** Return the value in the current context, or else a default. */
@method("get")
function getValue(self: PyContextVariable, default_: Value = MISSING): Value {
  const value = readContextVariable(self);
  if (value) return value;
  return default_ ? default_ : self.fallback ? self.fallback : raiseWith(LookupError, self.value);
}

/** Give it a value in the current context, and return a token for `reset`. */
@method("set")
function setValue(self: PyContextVariable, value: Value): PyContextToken | null {
  const context = ensureContext();
  using token = context ? newInstance<PyContextToken>(contextTokenType) : null;
  if (!token) return null;
  token.variable = retain(self);
  token.context = retain(context!);
  token.oldValue = retain(readContextVariable(self));
  if (!writeContextVariable(self, value)) return null;
  return token;
}

/** Give it the value that it had before the `set` that made the token. */
@method
function reset(self: PyContextVariable, token: Value): Status {
  if (!hasType(token, contextTokenType))
    return raise(TypeError, `expected an instance of Token, got ${showRepr(token)}`);
  const record = cast<PyContextToken>(token);
  if (record.isUsed) return raise(RuntimeError, `${showRepr(token)} has already been used once`);
  if (record.variable != self) return raise(ValueError, `${showRepr(token)} was created by a different ContextVar`);
  if (record.context.value != valueOf(thread.context)) {
    return raise(ValueError, `${showRepr(token)} was created in a different Context`);
  }
  record.isUsed = true;
  return writeContextVariable(self, record.oldValue);
}

@slot(Slot.Repr)
function representVariable(self: PyContextVariable): PyStr | null {
  const text = newBuilder().add("<ContextVar name=").addRepr(self.name);
  if (self.fallback) text.add(" default=").addRepr(self.fallback);
  return text.add(" at ").addAddress(self.value).add(">").finish();
}

@slot(Slot.Construct, contextTokenType)
function constructToken(_type: PyType, _args: Vector, _count: i32, _keywords: Keywords): Owned {
  return raise(RuntimeError, "Tokens can only be created by ContextVars");
}

@slot(Slot.Equal)
function compareTokens(self: PyContextToken, other: Value): Owned {
  return self.value == other ? True : NotImplemented;
}

/** The value that the variable had, or Token.MISSING. */
@getter
function oldValue(self: PyContextToken): Value {
  return self.oldValue ? self.oldValue : missing.value;
}

/** Return the token. */
@method("__enter__")
function enterToken(self: PyContextToken): Value {
  return self.value;
}

/** Reset the variable. */
@method("__exit__")
function exitToken(self: PyContextToken, _type: Value, _value: Value, _traceback: Value): Status {
  return reset(self.variable, self.value);
}

@slot(Slot.Repr)
function representToken(self: PyContextToken): PyStr | null {
  const text = newBuilder().add(self.isUsed ? "<Token used var=" : "<Token var=");
  return text.addRepr(self.variable.value).add(" at ").addAddress(self.value).add(">").finish();
}

@slot(Slot.Repr, missingValueType)
function representMissing(_self: Value): PyStr | null {
  return "<Token.MISSING>";
}
