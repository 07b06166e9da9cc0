/** A requirement such as `"rich>=13"`, the path or URL of a wheel, or a wheel's bytes. */
export type PackageSource = string | URL | Uint8Array | ArrayBuffer;

export interface PackageProgress {
  /** Of the wheel that is being downloaded. */
  name: string;
  /** In bytes. */
  received: number;
  size: number | undefined;
}
