// An interpreter's open files, in a form that a copy of it can open again.
import { Channel, Whence } from "./descriptors.ts";
import { errorCodeOf } from "./errors.ts";
import { bytesOfPath, type Path } from "./platform.ts";
import type { System } from "./system.ts";

/** One open file: a standard stream's index, or a path and a position. */
export interface SavedChannel {
  descriptors: number[];
  source: number | [path: Path, position: number];
  options: Channel["options"];
}

const shown = (path: Path): string => JSON.stringify(new TextDecoder().decode(bytesOfPath(path)));

function isStillAt(system: System, { file }: Channel, path: Path): boolean {
  try {
    const [opened, named] = [file.status(), system.filesAt(path).status(path, true)];
    return opened.ino === named.ino && opened.dev === named.dev;
  } catch {
    return false;
  }
}

/** Says why the open files cannot be saved, if they cannot. */
export function obstacleToSaving(system: System): string | undefined {
  for (const [, channel] of system.descriptors.entries()) {
    if (system.platform.streams.includes(channel.file)) continue;
    if (channel.path === undefined) return "the script has a pipe open";
    if (!isStillAt(system, channel, channel.path))
      return `${shown(channel.path)} is open, and has been moved or removed`;
  }
  return undefined;
}

export function saveDescriptors(system: System): SavedChannel[] {
  const saved = new Map<Channel, SavedChannel>();
  for (const [descriptor, channel] of system.descriptors.entries()) {
    const { file, path, options } = channel;
    const position = file.isSeekable() ? channel.seek(0, Whence.Current) : 0;
    const source: SavedChannel["source"] =
      path === undefined ? system.platform.streams.indexOf(file) : [path, position];
    if (!saved.has(channel)) saved.set(channel, { descriptors: [], source, options });
    saved.get(channel)!.descriptors.push(descriptor);
  }
  return [...saved.values()];
}

function reopen(
  system: System,
  [path, position]: [Path, number],
  { reads, writes, appends }: Channel["options"],
): Channel {
  const unset = { creates: false, truncates: false, isExclusive: false, needsDirectory: false, isNonBlocking: false };
  const options = { reads, writes, appends, ...unset, followsLinks: true, permissions: 0 };
  try {
    const channel = new Channel(system.filesAt(path).open(path, options), options, path);
    if (position) channel.seek(position, Whence.Start);
    return channel;
  } catch (cause) {
    throw new Error(`the script had ${shown(path)} open, which cannot be opened again: ${errorCodeOf(cause)}`, {
      cause,
    });
  }
}

export function restoreDescriptors(system: System, saved: SavedChannel[]): void {
  system.descriptors.closeAll();
  for (const { descriptors, source, options } of saved) {
    const channel =
      typeof source === "number"
        ? new Channel(system.platform.streams[source], options)
        : reopen(system, source, options);
    for (const descriptor of descriptors) system.descriptors.add(channel, descriptor);
  }
}
