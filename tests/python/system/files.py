import errno
import os
import stat


def attempt(action, *args, **kwargs):
    try:
        print(repr(action(*args, **kwargs)))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


class Place:
    def __init__(self, path):
        self.path = path

    def __fspath__(self):
        return self.path


home = os.getcwd()
root = os.path.join(os.environ.get("TMPDIR", "/tmp"), f"krait files {os.getpid()} {os.urandom(4).hex()}")
os.mkdir(root, 0o700)
os.chdir(root)
mask = os.umask(0o022)
print(oct(os.stat(".").st_mode), os.path.samefile(os.getcwd(), root), os.getcwdb() == os.fsencode(os.getcwd()))

descriptor = os.open("data", os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
print(os.write(descriptor, b"hello world"), os.lseek(descriptor, 0, os.SEEK_CUR), os.lseek(descriptor, -5, os.SEEK_END))
copy = os.dup(descriptor)
print(os.read(copy, 2), os.read(descriptor, 100), os.read(descriptor, 100))
print(os.pwrite(descriptor, b"J", 0), os.pread(descriptor, 5, 0), os.lseek(copy, 0, os.SEEK_CUR))
os.close(descriptor)
os.ftruncate(copy, 5)
os.fsync(copy)
print(os.fstat(copy).st_size, stat.filemode(os.stat(copy).st_mode), os.isatty(copy), os.device_encoding(copy))
attempt(os.lseek, copy, -1, os.SEEK_SET)
attempt(os.read, copy, -1)
os.close(copy)
attempt(os.close, copy)
attempt(os.fstat, copy)
attempt(os.open, "data", os.O_CREAT | os.O_EXCL)

descriptor = os.open("data", os.O_WRONLY | os.O_APPEND)
print(os.write(descriptor, b"!!"), os.lseek(descriptor, 0, os.SEEK_CUR))
attempt(os.read, descriptor, 1)
os.close(descriptor)

os.makedirs("a/b/é")
os.symlink("a/b", "link")
os.symlink("nowhere", "broken")
os.link("data", "a/second")
open(b"a/\xff", "w").close()
print(sorted(os.listdir()), ascii(sorted(os.listdir("a"))), sorted(os.listdir(b"a")), os.listdir(Place("link")))
print(os.readlink("link"), os.readlink(b"link"), os.stat("data").st_nlink)
print(os.path.islink("link"), os.path.isdir("link"), os.path.exists("broken"), os.path.lexists("broken"))
print(os.path.relpath(os.path.realpath("link/é/.."), os.path.realpath(".")))
with os.scandir() as entries:
    for entry in sorted(entries, key=os.fspath):
        print(
            entry, entry.path, entry.is_dir(), entry.is_dir(follow_symlinks=False), entry.is_file(), entry.is_symlink()
        )
print(ascii([(top, sorted(folders), sorted(files)) for top, folders, files in os.walk("a")]))

folder = os.open("a", os.O_RDONLY | os.O_DIRECTORY)
print(os.stat("second", dir_fd=folder).st_size, len(os.listdir(folder)))
os.unlink(b"\xff", dir_fd=folder)
os.close(folder)

os.utime("data", (1_000_000_000, 1_234_567_890.5))
status = os.stat("data")
print(status.st_atime, status.st_mtime, status.st_mtime_ns, status[stat.ST_MTIME], len(status))
os.utime("data", ns=(0, -2_000_000_000))
print(os.path.getmtime("data"))
os.chmod("data", 0o754)
os.truncate("data", 2)
print(
    oct(stat.S_IMODE(os.stat("data").st_mode)), os.path.getsize("data"), os.access("data", os.R_OK), os.access("no", 0)
)

attempt(os.stat, "missing")
attempt(os.stat, Place(b"missing"))
attempt(os.stat, "")
attempt(os.stat, None)
attempt(os.stat, "a\0")
attempt(os.stat, Place(3))
attempt(os.listdir, "data")
attempt(os.listdir, 1.5)
attempt(os.mkdir, "a")
attempt(os.mkdir, 3)
attempt(os.rmdir, "a")
attempt(os.unlink, "a")
attempt(os.rename, "missing", "other")
attempt(os.readlink, "data")
attempt(os.chdir, "data")
attempt(os.open, "link", os.O_RDONLY | os.O_NOFOLLOW)
attempt(os.utime, "data", (1,))
attempt(os.utime, "data", (1, 2), ns=(1, 2))
attempt(os.stat, "data", dir_fd="a")
attempt(os.fspath, 1)
attempt(os.DirEntry)

os.replace("data", "a/second")
for name in ("data", "a/second", "link", "broken"):
    os.remove(name)
os.removedirs("a/b/é")
print(os.listdir())
os.umask(mask)
os.chdir(home)
os.rmdir(root)

os.environ["KRAIT_TEST"] = "é=1"
os.reload_environ()
print(os.getenv("KRAIT_TEST"), os.environb[b"KRAIT_TEST"])
del os.environ["KRAIT_TEST"]
os.reload_environ()
print("KRAIT_TEST" in os.environ, os.cpu_count() > 0, len(os.urandom(70_000)))
attempt(os.putenv, "a=b", "c")
print(errno.ENOENT, errno.errorcode[errno.EAGAIN], errno.EWOULDBLOCK, os.strerror(errno.ENOTEMPTY), os.strerror(999))
