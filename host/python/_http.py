"""Puts `http.client`, and so `urllib.request`, on the host's `fetch`. See host/network/.

The connection's socket is replaced by one that gathers a request, hands it over whole, and spells out the response.
"""

import errno
import io
import socket
import sys
import time

import _host
import _waiting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_NO_PROXY = "Krait cannot send requests through a proxy: list the host in no_proxy to reach it directly"


def _error_for(code: str, message: str) -> OSError:
    if code == "timeout" or code.endswith("_TIMEOUT"):
        return TimeoutError("timed out")
    if code in ("ENOTFOUND", "EAI_AGAIN"):
        return socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    number = errno.ECONNRESET if code == "UND_ERR_SOCKET" else getattr(errno, code, None)
    return OSError(number, message) if number else OSError(message)


def _join_chunks(framed: io.BytesIO) -> bytes:
    chunks = []
    while size := int(framed.readline().partition(b";")[0], 16):
        chunks.append(framed.read(size))
        framed.readline()
    return b"".join(chunks)


class _Response(io.RawIOBase):
    def __init__(self, exchange: Any, timeout: float | None) -> None:
        self._exchange = exchange
        self._timeout = None if timeout is None else timeout * 1000
        self._unread = memoryview(b"")
        self._has_length = False

    def readable(self) -> bool:
        return True

    def _next_part(self) -> bytes:
        while isinstance(part := self._exchange.run(b"", 0, self._timeout), int):
            if part:
                _waiting.wait_for(part)  # type: ignore[attr-defined]
            else:
                time.sleep(0.0001)
        match part:
            case "head", status, reason, headers:
                self._has_length = any(name == "content-length" for name, _ in headers)
                lines = [
                    f"HTTP/1.1 {status} {reason}",
                    *(f"{name.title()}: {value}" for name, value in headers),
                    "",
                    "",
                ]
                return "\r\n".join(lines).encode("latin-1", "replace")
            # The reader knows by the length that something is missing.
            case "failure", "UND_ERR_SOCKET" | "UND_ERR_RES_CONTENT_LENGTH_MISMATCH", _ if self._has_length:
                return b""
            case "failure", code, message:
                raise _error_for(code, message)
        return part[1]  # type: ignore[no-any-return]

    def await_bytes(self) -> None:
        if not self._unread and self._exchange:
            self._unread = memoryview(self._next_part())
            if not self._unread:
                self._exchange = None

    def readinto(self, buffer: Any) -> int:
        self.await_bytes()
        count = min(len(buffer), len(self._unread))
        buffer[:count] = self._unread[:count]
        self._unread = self._unread[count:]
        return count

    def close(self) -> None:
        self._exchange = None
        super().close()


class _Socket:
    def __init__(self, origin: str, timeout: float | None) -> None:
        self._origin = origin
        self._timeout = timeout
        self._sent = io.BytesIO()
        self._response: _Response | None = None

    def settimeout(self, timeout: float | None) -> None:
        self._timeout = timeout

    def sendall(self, data: Any) -> None:
        self._sent.write(data)

    def submit(self) -> None:
        """Send what has been gathered, and wait for the head of the response."""
        sent, self._sent = self._sent, io.BytesIO()
        sent.seek(0)
        method, target, _ = sent.readline().decode("latin-1").split(" ")
        if not target.startswith("/"):
            raise OSError(errno.ENOTSUP, _NO_PROXY if "://" in target else f"cannot request {target!r}")
        lines = (line.decode("latin-1").partition(":") for line in iter(lambda: sent.readline().rstrip(b"\r\n"), b""))
        headers = [(name, value.strip()) for name, _, value in lines]
        is_chunked = any((name.lower(), value.lower()) == ("transfer-encoding", "chunked") for name, value in headers)
        body = _join_chunks(sent) if is_chunked else sent.read()
        try:
            exchange = _host.HostObject(("http", method, self._origin + target, headers, body))
        except ValueError as error:
            raise OSError(errno.ENOTSUP, f"cannot request {self._origin}: {error}") from None
        response = _Response(exchange, self._timeout)
        response.await_bytes()
        self._response = response

    def makefile(self, mode: str) -> io.BufferedReader:
        if self._response is None:
            self.submit()
        response, self._response = self._response, None
        return io.BufferedReader(response)  # type: ignore[arg-type]

    def close(self) -> None:
        self._response = None


def adapt(client: Any) -> None:
    """Complete the module `http.client`."""
    plain = client.HTTPConnection
    send_request = plain._send_request

    def connect(self: Any) -> None:
        sys.audit("http.client.connect", self, self.host, self.port)
        if self._tunnel_host:
            raise OSError(errno.ENOTSUP, _NO_PROXY)
        scheme = "https" if isinstance(self, HTTPSConnection) else "http"
        host = f"[{self.host}]" if ":" in self.host else self.host
        is_default = self.timeout is socket._GLOBAL_DEFAULT_TIMEOUT  # type: ignore[attr-defined]
        self.sock = _Socket(
            f"{scheme}://{host}:{self.port}", socket.getdefaulttimeout() if is_default else self.timeout
        )

    # `urllib` makes a URLError only of what fails here, and not of what fails in `getresponse`.
    def _send_request(self: Any, *args: object) -> None:
        send_request(self, *args)
        if isinstance(self.sock, _Socket):
            try:
                self.sock.submit()
            except BaseException:
                self.close()
                raise

    class HTTPSConnection(plain):  # type: ignore[misc, valid-type]
        """A connection over TLS. The host checks the certificate."""

        __module__, __qualname__ = client.__name__, "HTTPSConnection"
        default_port = client.HTTPS_PORT

        def __init__(self, host: str, port: int | None = None, *, context: object = None, **options: Any) -> None:
            if context is not None:
                raise NotImplementedError("Krait has no ssl module, so a connection takes no context")
            super().__init__(host, port, **options)

    plain.connect, plain._send_request = connect, _send_request
    client.HTTPSConnection = HTTPSConnection
    client._create_https_context = lambda version: None
    client.__all__.append("HTTPSConnection")
