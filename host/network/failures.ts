/** What lies behind a failure of `fetch`, whose own message says only that it failed. */
export function reasonOf(error: unknown): { code?: string; message: string } {
  let inner = error as { code?: unknown; message?: string; cause?: unknown; errors?: unknown[] };
  for (let depth = 0; depth < 5 && (inner.cause ?? inner.errors?.[0]); depth++)
    inner = (inner.cause ?? inner.errors![0]) as typeof inner;
  return { code: typeof inner.code === "string" ? inner.code : undefined, message: inner.message || String(error) };
}
