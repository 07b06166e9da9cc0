"""Damage to bzip2 and XML shows where CPython notices it, and nowhere else."""

import bz2
import pyexpat

PACKED = bytes.fromhex("425a6839314159265359236d4bd800000101803c001000200030cd00947a9ea52c8478bb9229c284811b6a5ec0")


def outcome(data):
    stream = bz2.BZ2Decompressor()
    try:
        stream.decompress(data)
    except OSError:
        return "x"
    return "=" if stream.eof else "."


for bit in range(8 * len(PACKED)):
    damaged = (int.from_bytes(PACKED) ^ 1 << bit).to_bytes(len(PACKED))
    # Krait does not read blocks that are marked as randomised.
    print(outcome(damaged) if damaged[14] < 128 else "r", end="" if bit % 80 < 79 else "\n")
print("", [outcome(b"BZh9" + mark) for mark in (b"1", b"x", b"1A", b"1r", b"\x17r", b"\x17A")])

declarations = ["<!ENTITY e 'v'>", "<!ENTITY e'v'>", "<!ENTITYe 'v'>", "<!ATTLIST a b CDATA 'v'c CDATA 'w'>"]
for document in (
    *(f"<?xml version='{version}'?><a/>" for version in ("1.1", "1", "2.0", "")),
    *(f"<a xmlns{prefix}='u'/>" for prefix in ("", ":p", ":", ":p:q", ":1")),
    *(f"<!DOCTYPE a[{declaration}]><a/>" for declaration in declarations),
    *(f"<!DOCTYPE {name}><a/>" for name in ("p:a", ":a", "p:q:a")),
    "<!DOCTYPE a[<!ENTITY p:e 'v'>]><a/>",
    "<a><?p:i?></a>",
    "<!DOCTYPEa><a/>",
):
    try:
        print(pyexpat.ParserCreate(namespace_separator="|").Parse(document, True))
    except pyexpat.ExpatError as error:
        print(pyexpat.ErrorString(error.code))
