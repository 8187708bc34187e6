"""Keeping a process that runs for months small."""

import ctypes
from contextlib import suppress

_M_MMAP_THRESHOLD, _LARGE = -3, 64 * 1024


def give_large_buffers_back() -> None:
    """Left to itself, glibc keeps room for the largest text that each thread ever held, such as the whole archive."""
    with suppress(AttributeError):  # Other C libraries have no such setting.
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, _LARGE)
