"""The encodings of mainland China."""

from _multibytecodec import MultibyteCodec  # type: ignore[attr-defined]

from _east_asian import codec_finder, table_codec


class _HzCodec(MultibyteCodec):
    """GB 2312 in seven bits, between `~{` and `~}`. The first byte of the state says whether it is between them."""

    def _encode_run(self, text: str, start: int, end: int, state: bytearray, output: list[bytes]) -> int:
        codes = table_codec("gb2312").codes
        for position in range(start, end):
            code = codes[ord(text[position])]
            if not code:
                return position
            if state[0] != len(code) - 1:
                output.append(b"~}" if state[0] else b"~{")
                state[0] = len(code) - 1
            output.append(b"~~" if code == b"~" else bytes([byte & 0x7F for byte in code]))
        return end

    def _end_encoding(self, state: bytearray) -> bytes:
        was_shifted, state[0] = state[0], 0
        return b"~}" if was_shifted else b""

    def _reset_decoding(self, state: bytearray) -> None:
        state[0] = 0

    def _decode_run(self, data: bytes, start: int, state: bytearray, output: list[str]) -> tuple[int, int]:
        characters = table_codec("gb2312").characters
        while start < len(data):
            if data[start] >= 0x80:
                return start, 1
            size = 2 if state[0] or data[start] == ord("~") else 1
            code = data[start : start + size]
            if len(code) < size:
                break
            if code == (b"~}" if state[0] else b"~{"):
                state[0] = not state[0]
            elif size == 1 or (code == b"~~" and not state[0]):
                output.append(chr(code[0]))
            elif state[0] and (character := characters[bytes([byte ^ 0x80 for byte in code])]):
                output.append(character)
            elif state[0] or code != b"~\n":
                return start, 1
            start += size
        return start, 0


getcodec = codec_finder("gb2312 gbk gb18030 hz", lambda name: _HzCodec(name) if name == "hz" else table_codec(name))
