"""Files as arrays of bytes. A map is a copy that is read when it is made, so it cannot write to its file."""

import errno as _errno
import os as _os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self
del TYPE_CHECKING

ACCESS_DEFAULT, ACCESS_READ, ACCESS_WRITE, ACCESS_COPY = range(4)
MAP_SHARED, MAP_PRIVATE = 1, 2
PROT_READ, PROT_WRITE = 1, 2
PAGESIZE = ALLOCATIONGRANULARITY = 4096

error = OSError


def _read_file(descriptor: int, length: int, offset: int) -> bytearray:
    size = _os.fstat(descriptor).st_size
    if not length and not size:
        raise ValueError("cannot mmap an empty file")
    if not length and offset >= size:
        raise ValueError("mmap offset is greater than file size")
    if offset + length > size:
        raise ValueError("mmap length is greater than file size")
    data, length = bytearray(), length or size - offset
    while len(data) < length and (part := _os.pread(descriptor, min(length - len(data), 1 << 20), offset + len(data))):
        data += part
    return data


class mmap:
    """Part of a file, or with a `fileno` of -1 some zeros, as both a sequence and a stream."""

    def __new__(
        cls,
        fileno: int,
        length: int,
        flags: int = MAP_SHARED,
        prot: int = PROT_READ | PROT_WRITE,
        access: int = ACCESS_DEFAULT,
        offset: int = 0,
        *,
        trackfd: bool = True,
    ) -> Self:
        if length < 0 or offset < 0:
            raise OverflowError(f"memory mapped {'length' if length < 0 else 'offset'} must be positive")
        self = super().__new__(cls)
        self._is_writable = access != ACCESS_READ and bool(prot & PROT_WRITE)
        if fileno != -1 and self._is_writable and access != ACCESS_COPY and not flags & MAP_PRIVATE:
            raise OSError(_errno.ENOTSUP, "Krait cannot write to a file through a map: use ACCESS_READ or ACCESS_COPY")
        self._contents = bytearray(length) if fileno == -1 else _read_file(fileno, length, offset)
        self._size = length if fileno == -1 else _os.fstat(fileno).st_size
        self._position = 0
        return self

    _contents: bytearray | None
    _is_writable: bool
    _position: int
    _size: int

    @property
    def _data(self) -> bytearray:
        if self._contents is None:
            raise ValueError("mmap closed or invalid")
        return self._contents

    @property
    def closed(self) -> bool:
        return self._contents is None

    def close(self) -> None:
        self._contents = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def __buffer__(self, flags: int) -> memoryview:
        return memoryview(self._data) if self._is_writable else memoryview(self._data).toreadonly()

    def __len__(self) -> int:
        return len(self._data)

    def __iter__(self) -> Any:
        return (bytes([byte]) for byte in self._data)

    def __getitem__(self, index: Any) -> Any:
        return bytes(memoryview(self._data)[index]) if isinstance(index, slice) else self._data[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        if not self._is_writable:
            raise TypeError("mmap can't modify a readonly memory map.")
        if isinstance(index, slice) and memoryview(value).nbytes != len(range(len(self))[index]):
            raise IndexError("mmap slice assignment is wrong size")
        self._data[index] = value

    def find(self, sub: Any, start: int | None = None, end: int | None = None, /) -> int:
        return self._data.find(sub, self._position if start is None else start, end)

    def rfind(self, sub: Any, start: int | None = None, end: int | None = None, /) -> int:
        return self._data.rfind(sub, self._position if start is None else start, end)

    def read(self, count: int | None = None, /) -> bytes:
        data: bytes = self[self._position : None if count is None or count < 0 else self._position + count]
        self._position += len(data)
        return data

    def read_byte(self) -> int:
        if data := self.read(1):
            return data[0]
        raise ValueError("read byte out of range")

    def readline(self) -> bytes:
        return self.read((self.find(b"\n") + 1 or len(self)) - self._position)

    def write(self, data: Any, /) -> int:
        count = memoryview(data).nbytes
        if self._position + count > len(self):
            raise ValueError("data out of range")
        self[self._position : self._position + count] = data
        self._position += count
        return count

    def write_byte(self, byte: int, /) -> None:
        self.write(bytes([byte]))

    def seek(self, position: int, whence: int = _os.SEEK_SET, /) -> int:
        position += (0, self._position, len(self))[whence]
        if not 0 <= position <= len(self):
            raise ValueError("seek out of range")
        self._position = position
        return position

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def size(self) -> int:
        return self._size

    def flush(self, offset: int = 0, size: int | None = None, /) -> None:
        """No map has anything to write to a file."""
