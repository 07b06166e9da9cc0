import { Own } from "../../heap/references";
import { staticData } from "../../heap/static-data";
import { succeeded } from "../../object/attributes";
import { startCallImported } from "../../object/calls";
import { settle } from "../../object/continuation";
import { defineModule, Status } from "../../object/declarations";
import { PyType } from "../../object/type";
import { tagInt } from "../../object/value";
import { OpenFlag } from "../../system/files";
import { addToModule, addTypeToModule, PyModule } from "../../types/module";
import { newStructSequenceType } from "../../types/struct-sequence";

/** The system calls behind `os`. */
export const posixModule = defineModule("posix");

@unmanaged
class PosixTypes {
  status: Own<PyType | null>;
  terminalSize: Own<PyType | null>;
  capacity: Own<PyType | null>;
  times: Own<PyType | null>;
}

export const posixTypes = staticData<PosixTypes>();

function addStructType(module: PyModule, type: PyType | null): Status {
  return type != null && addTypeToModule(module, type!);
}

@moduleSetup
function setUp(module: PyModule): Status {
  if (!posixTypes.status) {
    const fields =
      "st_mode st_ino st_dev st_nlink st_uid st_gid st_size _ _ _ st_atime st_mtime st_ctime st_atime_ns st_mtime_ns st_ctime_ns";
    posixTypes.status = newStructSequenceType("os.stat_result", fields, 10, "What `stat` found.");
  }
  if (!posixTypes.terminalSize) {
    posixTypes.terminalSize = newStructSequenceType("os.terminal_size", "columns lines", -1, "A terminal's size.");
  }
  if (!posixTypes.capacity) {
    const fields = "f_bsize f_frsize f_blocks f_bfree f_bavail f_files f_ffree f_favail f_flag f_namemax f_fsid";
    posixTypes.capacity = newStructSequenceType("os.statvfs_result", fields, 10, "What `statvfs` found.");
  }
  if (!posixTypes.times) {
    const fields = "user system children_user children_system elapsed";
    posixTypes.times = newStructSequenceType("posix.times_result", fields, -1, "What `times` found.");
  }
  return (
    addStructType(module, posixTypes.capacity) &&
    addStructType(module, posixTypes.times) &&
    addStructType(module, posixTypes.status) &&
    addStructType(module, posixTypes.terminalSize) &&
    addToModule(module, "O_RDONLY", tagInt(OpenFlag.ReadOnly)) &&
    addToModule(module, "O_WRONLY", tagInt(OpenFlag.WriteOnly)) &&
    addToModule(module, "O_RDWR", tagInt(OpenFlag.ReadWrite)) &&
    addToModule(module, "O_ACCMODE", tagInt(OpenFlag.AccessMask)) &&
    addToModule(module, "O_CREAT", tagInt(OpenFlag.Create)) &&
    addToModule(module, "O_EXCL", tagInt(OpenFlag.Exclusive)) &&
    addToModule(module, "O_TRUNC", tagInt(OpenFlag.Truncate)) &&
    addToModule(module, "O_APPEND", tagInt(OpenFlag.Append)) &&
    addToModule(module, "O_NONBLOCK", tagInt(OpenFlag.NonBlocking)) &&
    addToModule(module, "O_DIRECTORY", tagInt(OpenFlag.Directory)) &&
    addToModule(module, "O_NOFOLLOW", tagInt(OpenFlag.NoFollow)) &&
    addToModule(module, "O_CLOEXEC", tagInt(OpenFlag.CloseOnExec)) &&
    succeeded(settle(startCallImported("_posix", "complete", module.value)))
  );
}
