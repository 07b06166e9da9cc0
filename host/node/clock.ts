// The build puts this in place of the global in the library's bundle. Node loads eleven modules for its own.

export const performance = {
  now(): number {
    const [seconds, nanoseconds] = process.hrtime();
    return seconds * 1e3 + nanoseconds / 1e6;
  },
};
