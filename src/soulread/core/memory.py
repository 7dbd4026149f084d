"""A setting of the C library's allocator, for a process that makes and drops large arrays all the time."""

import ctypes
import platform

# From glibc's malloc.h, and the largest threshold for mapping that it takes.
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD, LARGEST_KEPT = -1, -3, 32 * 2**20
KEPT_IN_ALL = 2**30


def keep_freed_memory() -> None:
    """glibc hands large arrays back to the system, and each step would then fault their pages in again."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(M_MMAP_THRESHOLD, LARGEST_KEPT)
        mallopt(M_TRIM_THRESHOLD, KEPT_IN_ALL)
