// The built-in exception classes.

import { defineType } from "../../object/declarations";
import { TypeFlag } from "../../object/type";
import {
  PyAttributeError,
  PyException,
  PyExceptionGroup,
  PyImportError,
  PyNameError,
  PyOSError,
  PyStopIteration,
  PySyntaxError,
  PySystemExit,
  PyUnicodeError,
} from "./structs";

/** The base of every exception. */
export const BaseException = defineType<PyException>(
  "BaseException",
  TypeFlag.Base | TypeFlag.HasDict | TypeFlag.Exception,
);
/** Several unrelated exceptions, raised together. */
export const BaseExceptionGroup = defineType<PyExceptionGroup>("BaseExceptionGroup", TypeFlag.Base, BaseException);
/** Several unrelated exceptions, none of which ends the program, raised together. */
export const ExceptionGroup = defineType<PyExceptionGroup>(
  "ExceptionGroup",
  TypeFlag.Base | TypeFlag.AllowsWeakReferences,
  BaseExceptionGroup,
);
/** A generator or coroutine is being closed. */
export const GeneratorExit = defineType<PyException>("GeneratorExit", TypeFlag.Base, BaseException);
/** The user has interrupted the program. */
export const KeyboardInterrupt = defineType<PyException>("KeyboardInterrupt", TypeFlag.Base, BaseException);
/** A request to end the program. */
export const SystemExit = defineType<PySystemExit>("SystemExit", TypeFlag.Base, BaseException);
/** The base of every exception that does not end the program. */
export const Exception = defineType<PyException>("Exception", TypeFlag.Base, BaseException);
/** The base of errors in arithmetic. */
export const ArithmeticError = defineType<PyException>("ArithmeticError", TypeFlag.Base, Exception);
/** A floating-point operation failed. */
export const FloatingPointError = defineType<PyException>("FloatingPointError", TypeFlag.Base, ArithmeticError);
/** A result is too large to represent. */
export const OverflowError = defineType<PyException>("OverflowError", TypeFlag.Base, ArithmeticError);
/** A divisor is zero. */
export const ZeroDivisionError = defineType<PyException>("ZeroDivisionError", TypeFlag.Base, ArithmeticError);
/** An assertion failed. */
export const AssertionError = defineType<PyException>("AssertionError", TypeFlag.Base, Exception);
/** An attribute is missing or cannot be set. */
export const AttributeError = defineType<PyAttributeError>("AttributeError", TypeFlag.Base, Exception);
/** A buffer cannot be used in this way. */
export const BufferError = defineType<PyException>("BufferError", TypeFlag.Base, Exception);
/** The input has ended. */
export const EOFError = defineType<PyException>("EOFError", TypeFlag.Base, Exception);
/** A module, or a name in one, cannot be imported. */
export const ImportError = defineType<PyImportError>("ImportError", TypeFlag.Base, Exception);
/** There is no such module. */
export const ModuleNotFoundError = defineType<PyImportError>("ModuleNotFoundError", TypeFlag.Base, ImportError);
/** The base of errors in subscripts. */
export const LookupError = defineType<PyException>("LookupError", TypeFlag.Base, Exception);
/** An index is out of range. */
export const IndexError = defineType<PyException>("IndexError", TypeFlag.Base, LookupError);
/** A key is not in a mapping. */
export const KeyError = defineType<PyException>("KeyError", TypeFlag.Base, LookupError);
/** There is not enough memory. */
export const MemoryError = defineType<PyException>("MemoryError", TypeFlag.Base, Exception);
/** A name is not defined. */
export const NameError = defineType<PyNameError>("NameError", TypeFlag.Base, Exception);
/** A local variable has no value. */
export const UnboundLocalError = defineType<PyNameError>("UnboundLocalError", TypeFlag.Base, NameError);
/** A system call failed. */
export const OSError = defineType<PyOSError>("OSError", TypeFlag.Base, Exception);
/** The operation would block. */
export const BlockingIOError = defineType<PyOSError>("BlockingIOError", TypeFlag.Base, OSError);
/** An operation on a child process failed. */
export const ChildProcessError = defineType<PyOSError>("ChildProcessError", TypeFlag.Base, OSError);
/** The base of errors in connections. */
export const ConnectionError = defineType<PyOSError>("ConnectionError", TypeFlag.Base, OSError);
/** The other end of a pipe is closed. */
export const BrokenPipeError = defineType<PyOSError>("BrokenPipeError", TypeFlag.Base, ConnectionError);
/** The peer aborted the connection. */
export const ConnectionAbortedError = defineType<PyOSError>("ConnectionAbortedError", TypeFlag.Base, ConnectionError);
/** The peer refused the connection. */
export const ConnectionRefusedError = defineType<PyOSError>("ConnectionRefusedError", TypeFlag.Base, ConnectionError);
/** The peer reset the connection. */
export const ConnectionResetError = defineType<PyOSError>("ConnectionResetError", TypeFlag.Base, ConnectionError);
/** The file is there already. */
export const FileExistsError = defineType<PyOSError>("FileExistsError", TypeFlag.Base, OSError);
/** There is no such file. */
export const FileNotFoundError = defineType<PyOSError>("FileNotFoundError", TypeFlag.Base, OSError);
/** A signal interrupted a system call. */
export const InterruptedError = defineType<PyOSError>("InterruptedError", TypeFlag.Base, OSError);
/** The operation does not work on a directory. */
export const IsADirectoryError = defineType<PyOSError>("IsADirectoryError", TypeFlag.Base, OSError);
/** The operation needs a directory. */
export const NotADirectoryError = defineType<PyOSError>("NotADirectoryError", TypeFlag.Base, OSError);
/** The operation is not allowed. */
export const PermissionError = defineType<PyOSError>("PermissionError", TypeFlag.Base, OSError);
/** There is no such process. */
export const ProcessLookupError = defineType<PyOSError>("ProcessLookupError", TypeFlag.Base, OSError);
/** The operation took too long. */
export const TimeoutError = defineType<PyOSError>("TimeoutError", TypeFlag.Base, OSError);
/** The referent of a weak proxy is gone. */
export const ReferenceError = defineType<PyException>("ReferenceError", TypeFlag.Base, Exception);
/** An error that fits no other class. */
export const RuntimeError = defineType<PyException>("RuntimeError", TypeFlag.Base, Exception);
/** The operation has no implementation. */
export const NotImplementedError = defineType<PyException>("NotImplementedError", TypeFlag.Base, RuntimeError);
/** The operation cannot be done while the interpreter shuts down. */
export const PythonFinalizationError = defineType<PyException>("PythonFinalizationError", TypeFlag.Base, RuntimeError);
/** Calls are nested too deeply. */
export const RecursionError = defineType<PyException>("RecursionError", TypeFlag.Base, RuntimeError);
/** An asynchronous iterator has no more items. */
export const StopAsyncIteration = defineType<PyException>("StopAsyncIteration", TypeFlag.Base, Exception);
/** An iterator has no more items. */
export const StopIteration = defineType<PyStopIteration>("StopIteration", TypeFlag.Base, Exception);
/** Source code is not valid. */
export const SyntaxError = defineType<PySyntaxError>("SyntaxError", TypeFlag.Base, Exception);
/** Source code is indented wrongly. */
export const IndentationError = defineType<PySyntaxError>("IndentationError", TypeFlag.Base, SyntaxError);
/** Tabs and spaces are mixed ambiguously. */
export const TabError = defineType<PySyntaxError>("TabError", TypeFlag.Base, IndentationError);
/** Source that more lines could complete. */
export const _IncompleteInputError = defineType<PySyntaxError>("_IncompleteInputError", TypeFlag.Base, SyntaxError);
/** The interpreter has found a fault in itself. */
export const SystemError = defineType<PyException>("SystemError", TypeFlag.Base, Exception);
/** A value has the wrong type. */
export const TypeError = defineType<PyException>("TypeError", TypeFlag.Base, Exception);
/** A value has the right type but is not suitable. */
export const ValueError = defineType<PyException>("ValueError", TypeFlag.Base, Exception);
/** The base of errors in encoding and decoding text. */
export const UnicodeError = defineType<PyException>("UnicodeError", TypeFlag.Base, ValueError);
/** Bytes cannot be decoded. */
export const UnicodeDecodeError = defineType<PyUnicodeError>("UnicodeDecodeError", TypeFlag.Base, UnicodeError);
/** Text cannot be encoded. */
export const UnicodeEncodeError = defineType<PyUnicodeError>("UnicodeEncodeError", TypeFlag.Base, UnicodeError);
/** Text cannot be translated. */
export const UnicodeTranslateError = defineType<PyUnicodeError>("UnicodeTranslateError", TypeFlag.Base, UnicodeError);
/** The base of every warning. */
export const Warning = defineType<PyException>("Warning", TypeFlag.Base, Exception);
/** Bytes are used as if they were text. */
export const BytesWarning = defineType<PyException>("BytesWarning", TypeFlag.Base, Warning);
/** A feature is deprecated. */
export const DeprecationWarning = defineType<PyException>("DeprecationWarning", TypeFlag.Base, Warning);
/** An encoding was left to the default. */
export const EncodingWarning = defineType<PyException>("EncodingWarning", TypeFlag.Base, Warning);
/** The meaning of a construct is going to change. */
export const FutureWarning = defineType<PyException>("FutureWarning", TypeFlag.Base, Warning);
/** An import is probably a mistake. */
export const ImportWarning = defineType<PyException>("ImportWarning", TypeFlag.Base, Warning);
/** A feature is going to be deprecated. */
export const PendingDeprecationWarning = defineType<PyException>("PendingDeprecationWarning", TypeFlag.Base, Warning);
/** A resource was not released. */
export const ResourceWarning = defineType<PyException>("ResourceWarning", TypeFlag.Base, Warning);
/** Behaviour at run time is dubious. */
export const RuntimeWarning = defineType<PyException>("RuntimeWarning", TypeFlag.Base, Warning);
/** Syntax is dubious. */
export const SyntaxWarning = defineType<PyException>("SyntaxWarning", TypeFlag.Base, Warning);
/** A use of Unicode is dubious. */
export const UnicodeWarning = defineType<PyException>("UnicodeWarning", TypeFlag.Base, Warning);
/** A warning from a program's own code. */
export const UserWarning = defineType<PyException>("UserWarning", TypeFlag.Base, Warning);
