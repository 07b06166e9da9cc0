"""The encodings of Taiwan."""

from _east_asian import codec_finder

getcodec = codec_finder("big5 cp950")
