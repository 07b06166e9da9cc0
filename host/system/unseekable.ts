import { SystemError } from "./errors.ts";

function refuse(): never {
  throw new SystemError("EINVAL");
}

/** The part of an OpenFile that a stream or a pipe has no use for. */
export abstract class Unseekable {
  isSeekable = (): boolean => false;
  isTerminal = (): boolean => false;
  truncate = refuse;
  setTimes = refuse;
  setPermissions = refuse;
  sync = refuse;
}
