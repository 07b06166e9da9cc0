// System errors. The core gets WASI's numbers, and Python sees Linux's numbers and texts on every platform.

type Details = [linuxNumber: number, text: string];

/** In WASI's order, from 1. */
const WASI_ERRORS = {
  E2BIG: [7, "Argument list too long"],
  EACCES: [13, "Permission denied"],
  EADDRINUSE: [98, "Address already in use"],
  EADDRNOTAVAIL: [99, "Cannot assign requested address"],
  EAFNOSUPPORT: [97, "Address family not supported by protocol"],
  EAGAIN: [11, "Resource temporarily unavailable"],
  EALREADY: [114, "Operation already in progress"],
  EBADF: [9, "Bad file descriptor"],
  EBADMSG: [74, "Bad message"],
  EBUSY: [16, "Device or resource busy"],
  ECANCELED: [125, "Operation canceled"],
  ECHILD: [10, "No child processes"],
  ECONNABORTED: [103, "Software caused connection abort"],
  ECONNREFUSED: [111, "Connection refused"],
  ECONNRESET: [104, "Connection reset by peer"],
  EDEADLK: [35, "Resource deadlock avoided"],
  EDESTADDRREQ: [89, "Destination address required"],
  EDOM: [33, "Numerical argument out of domain"],
  EDQUOT: [122, "Disk quota exceeded"],
  EEXIST: [17, "File exists"],
  EFAULT: [14, "Bad address"],
  EFBIG: [27, "File too large"],
  EHOSTUNREACH: [113, "No route to host"],
  EIDRM: [43, "Identifier removed"],
  EILSEQ: [84, "Invalid or incomplete multibyte or wide character"],
  EINPROGRESS: [115, "Operation now in progress"],
  EINTR: [4, "Interrupted system call"],
  EINVAL: [22, "Invalid argument"],
  EIO: [5, "Input/output error"],
  EISCONN: [106, "Transport endpoint is already connected"],
  EISDIR: [21, "Is a directory"],
  ELOOP: [40, "Too many levels of symbolic links"],
  EMFILE: [24, "Too many open files"],
  EMLINK: [31, "Too many links"],
  EMSGSIZE: [90, "Message too long"],
  EMULTIHOP: [72, "Multihop attempted"],
  ENAMETOOLONG: [36, "File name too long"],
  ENETDOWN: [100, "Network is down"],
  ENETRESET: [102, "Network dropped connection on reset"],
  ENETUNREACH: [101, "Network is unreachable"],
  ENFILE: [23, "Too many open files in system"],
  ENOBUFS: [105, "No buffer space available"],
  ENODEV: [19, "No such device"],
  ENOENT: [2, "No such file or directory"],
  ENOEXEC: [8, "Exec format error"],
  ENOLCK: [37, "No locks available"],
  ENOLINK: [67, "Link has been severed"],
  ENOMEM: [12, "Cannot allocate memory"],
  ENOMSG: [42, "No message of desired type"],
  ENOPROTOOPT: [92, "Protocol not available"],
  ENOSPC: [28, "No space left on device"],
  ENOSYS: [38, "Function not implemented"],
  ENOTCONN: [107, "Transport endpoint is not connected"],
  ENOTDIR: [20, "Not a directory"],
  ENOTEMPTY: [39, "Directory not empty"],
  ENOTRECOVERABLE: [131, "State not recoverable"],
  ENOTSOCK: [88, "Socket operation on non-socket"],
  ENOTSUP: [95, "Operation not supported"],
  ENOTTY: [25, "Inappropriate ioctl for device"],
  ENXIO: [6, "No such device or address"],
  EOVERFLOW: [75, "Value too large for defined data type"],
  EOWNERDEAD: [130, "Owner died"],
  EPERM: [1, "Operation not permitted"],
  EPIPE: [32, "Broken pipe"],
  EPROTO: [71, "Protocol error"],
  EPROTONOSUPPORT: [93, "Protocol not supported"],
  EPROTOTYPE: [91, "Protocol wrong type for socket"],
  ERANGE: [34, "Numerical result out of range"],
  EROFS: [30, "Read-only file system"],
  ESPIPE: [29, "Illegal seek"],
  ESRCH: [3, "No such process"],
  ESTALE: [116, "Stale file handle"],
  ETIMEDOUT: [110, "Connection timed out"],
  ETXTBSY: [26, "Text file busy"],
  EXDEV: [18, "Invalid cross-device link"],
} satisfies Record<string, Details>;

export const LINUX_ERRORS: Record<string, Details> = {
  ...WASI_ERRORS,
  EWOULDBLOCK: [11, "Resource temporarily unavailable"],
  ENOTBLK: [15, "Block device required"],
  EDEADLOCK: [35, "Resource deadlock avoided"],
  ECHRNG: [44, "Channel number out of range"],
  EL2NSYNC: [45, "Level 2 not synchronized"],
  EL3HLT: [46, "Level 3 halted"],
  EL3RST: [47, "Level 3 reset"],
  ELNRNG: [48, "Link number out of range"],
  EUNATCH: [49, "Protocol driver not attached"],
  ENOCSI: [50, "No CSI structure available"],
  EL2HLT: [51, "Level 2 halted"],
  EBADE: [52, "Invalid exchange"],
  EBADR: [53, "Invalid request descriptor"],
  EXFULL: [54, "Exchange full"],
  ENOANO: [55, "No anode"],
  EBADRQC: [56, "Invalid request code"],
  EBADSLT: [57, "Invalid slot"],
  EBFONT: [59, "Bad font file format"],
  ENOSTR: [60, "Device not a stream"],
  ENODATA: [61, "No data available"],
  ETIME: [62, "Timer expired"],
  ENOSR: [63, "Out of streams resources"],
  ENONET: [64, "Machine is not on the network"],
  ENOPKG: [65, "Package not installed"],
  EREMOTE: [66, "Object is remote"],
  EADV: [68, "Advertise error"],
  ESRMNT: [69, "Srmount error"],
  ECOMM: [70, "Communication error on send"],
  EDOTDOT: [73, "RFS specific error"],
  ENOTUNIQ: [76, "Name not unique on network"],
  EBADFD: [77, "File descriptor in bad state"],
  EREMCHG: [78, "Remote address changed"],
  ELIBACC: [79, "Can not access a needed shared library"],
  ELIBBAD: [80, "Accessing a corrupted shared library"],
  ELIBSCN: [81, ".lib section in a.out corrupted"],
  ELIBMAX: [82, "Attempting to link in too many shared libraries"],
  ELIBEXEC: [83, "Cannot exec a shared library directly"],
  ERESTART: [85, "Interrupted system call should be restarted"],
  ESTRPIPE: [86, "Streams pipe error"],
  EUSERS: [87, "Too many users"],
  ESOCKTNOSUPPORT: [94, "Socket type not supported"],
  EOPNOTSUPP: [95, "Operation not supported"],
  EPFNOSUPPORT: [96, "Protocol family not supported"],
  ESHUTDOWN: [108, "Cannot send after transport endpoint shutdown"],
  ETOOMANYREFS: [109, "Too many references: cannot splice"],
  EHOSTDOWN: [112, "Host is down"],
  EUCLEAN: [117, "Structure needs cleaning"],
  ENOTNAM: [118, "Not a XENIX named type file"],
  ENAVAIL: [119, "No XENIX semaphores available"],
  EISNAM: [120, "Is a named type file"],
  EREMOTEIO: [121, "Remote I/O error"],
  ENOMEDIUM: [123, "No medium found"],
  EMEDIUMTYPE: [124, "Wrong medium type"],
  ENOKEY: [126, "Required key not available"],
  EKEYEXPIRED: [127, "Key has expired"],
  EKEYREVOKED: [128, "Key has been revoked"],
  EKEYREJECTED: [129, "Key was rejected by service"],
  ERFKILL: [132, "Operation not possible due to RF-kill"],
  EHWPOISON: [133, "Memory page has hardware error"],
};

const WASI_NAMES = Object.keys(WASI_ERRORS);

/** Shaped like Node's system errors, so that both are handled alike. */
export class SystemError extends Error {
  constructor(readonly code: keyof typeof WASI_ERRORS) {
    super(code);
  }

  get description(): string {
    return LINUX_ERRORS[this.code][1];
  }
}

/** The name of the system error that was thrown, such as "ENOENT", if it was one. */
export function errorCodeOf(error: unknown): string | undefined {
  const code = (error as { code?: string } | undefined)?.code;
  return code !== undefined && Object.hasOwn(LINUX_ERRORS, code) ? code : undefined;
}

export function wasiNumberOf(error: unknown): number {
  return WASI_NAMES.indexOf(errorCodeOf(error) ?? "") + 1 || WASI_NAMES.indexOf("EIO") + 1;
}

export function describeWasiError(wasiNumber: number): Details {
  return LINUX_ERRORS[WASI_NAMES[wasiNumber - 1] ?? "EPERM"];
}
