// The form in which the library's values cross between core and host. The host imports this file too.
//
// A value is a tag and what the tag's comment lists. A count is 32 bits, and numbers are little-endian.

export const enum WireTag {
  None,
  False,
  True,
  /** 32 bits. */
  Int32,
  /** A whole number, as a double. */
  SafeInteger,
  /** A count, and the hexadecimal digits after any minus sign. */
  BigInteger,
  /** A double. */
  Float,
  /** A count and the characters. Outwards, those are the next in the message's text, which is decoded all at once. */
  Ascii,
  /** A count, and the UTF-16 code units. */
  Utf16,
  /** A count, and the bytes. */
  Bytes,
  /** Milliseconds since 1970, as a double. */
  Date,
  /** The number of an earlier value that was marked `Shared`. */
  Again,
  /** One of the host's things. Inwards, its place in the message's list of them, and outwards its number. */
  Reference,
  /** A Python object that the host holds. Inwards its number, and outwards the name of its type. */
  Handle,
  /** Like Handle, outwards, and with the callable's own name. */
  Callable,
  /** This and the rest are a count, and that many values. In a mapping, keys and values alternate. */
  List,
  Set,
  Map,
  /** A mapping whose keys are all strings. */
  Record,
  /** Inwards: a Record to copy the keys from, and then only the values. */
  SameKeys,
  Tuple,
  FrozenSet,
  /** Added to the tag of a value that may come again. */
  Shared = 0x80,
}

/** The first item of a list that answers a call, in either direction. The second is what the comment says. */
export const enum Answer {
  /** The result. */
  Value,
  /** A description of the error. From the core, a better one may follow. */
  Failure,
  /** From the host: a ticket, and a reference to call for the real answer once that has been woken. */
  Later,
  /** From the core, the last word on a failure: the traceback in full, or None. */
  Traceback,
}

/** The items of the list that asks for a call into Python. */
export const enum RequestPart {
  /** Whether the target names a function of `_embedding`. */
  IsHelper,
  /** A global's name, or a callable. */
  Target,
  /** A dict, or None. */
  Keywords,
  /** This and the rest. */
  Arguments,
}

/** How a call into Python stands to any that is under way. */
export const enum CallMode {
  Outermost,
  /** On top of the other, until it ends. */
  Nested,
  /** As a thread of its own, which runs at once until it ends or has to wait. */
  Visiting,
  /** As a thread of its own, which takes its turn. */
  Spawned,
}

/**
 * Most calls pass only a few numbers and short strings, which cross in a mailbox in the core's memory in place of a
 * message. A slot has its tag at 0, an Int32 or a count at 4, and a double or ASCII characters at 8.
 */
export const enum MailboxSize {
  Slots = 9,
  Slot = 64,
  Text = 56,
}

/** In place of the size of a message: the answer is a value, in the mailbox's first slot. */
export const enum Mail {
  Answered = -1,
}
