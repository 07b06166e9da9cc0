// What the host can call.

export function boot(): void {
  bootRuntime();
}

export function allocate(size: u32): usize {
  return tryAllocate(size, Contents.Bytes);
}

export function auditHeap(listsAll: bool): i32 {
  return auditReferences(listsAll);
}

export function runMarshalled(address: usize, size: i32): i32 {
  using code = unmarshal(address, size, true);
  using globals = newDict();
  if (code && globals && dictSet(globals, "__name__".value, "__main__".value)) {
    runFromHost(begin(startCode(cast<PyCode>(code), globals, globals.value)));
    if (succeeded(takeRunResult())) return 0;
  }
  using error = changetype<PyException>(takeError());
  for (let entry = error.traceback; entry; entry = entry.next) {
    writeDirectly(2, `  line ${entry.resolve().line}, in ${entry.frame.code.name}\n`);
  }
  const detail = error.args.length ? error.args.items[0] : "".value;
  writeDirectly(2, `${error.type.fullName}: ${showStr(detail)}\n`);
  return 1;
}
