// The host's part of host/python/zlib.py. Loaded on demand.
export { deflate, inflate } from "./streams.ts";
export { codeWhole } from "./whole.ts";
