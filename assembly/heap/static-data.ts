/**
 * A zeroed struct at a fixed address, for a top-level constant. All mutable state lives in these, because a memory
 * image would miss a Wasm global. Its Owned and Own<T> fields are roots. The build replaces the call.
 */
export declare function staticData<T>(): T;
