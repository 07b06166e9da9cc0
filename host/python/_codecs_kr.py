"""The encodings of Korea."""

from _east_asian import codec_finder

getcodec = codec_finder("euc_kr cp949 johab")
