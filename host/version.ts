import { version } from "../package.json";

export const KRAIT_VERSION: string = version;
/** That of the bundled library. */
export const PYTHON_VERSION = "3.14.2";
