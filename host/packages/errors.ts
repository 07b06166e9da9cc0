/** A failure that the user can act on. Its message is all that the command shows. */
export class InstallError extends Error {
  override name = "InstallError";
}
