"""The encoding of Hong Kong."""

from _east_asian import codec_finder

getcodec = codec_finder("big5hkscs")
