// Makes the boot image from the core's static data. That and the boot's modules are half the image's size to download.
import type { Assets } from "../embed/assets.ts";
import { restoreImage, saveImage } from "../embed/image.ts";
import { EmbeddedPlatform } from "../embed/platform.ts";
import { Runtime } from "../embed/runtime.ts";
import { MemoryAccount } from "../system/memory-account.ts";
import { MemoryFiles } from "../system/memory-files.ts";

/** `staticImage` is of the memory before anything has run. */
export function boot(assets: Omit<Assets, "image">, staticImage: Uint8Array, isForCommand = false): Uint8Array {
  const account = new MemoryAccount();
  const ignore = (): void => {};
  const platform = new EmbeddedPlatform(new MemoryFiles(account), account, [], {}, ignore, ignore);
  const runtime = new Runtime({ ...assets, image: staticImage }, platform);
  restoreImage(runtime.core.memory, staticImage);
  let outcome = runtime.begin(() => runtime.core.boot());
  if (isForCommand && outcome.state !== "raised") outcome = runtime.call("_boot", "prepare_command");
  if (outcome.state === "raised") throw new Error(`the runtime does not boot:\n${outcome.text}`);
  runtime.core.prepareImage();
  return saveImage(runtime.core.memory);
}
