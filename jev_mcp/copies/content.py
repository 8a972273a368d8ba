"""The bytes of one file: naming them, and copying them."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import BinaryIO

from jev_mcp.config import places

_CHUNK_BYTES = 1 << 20
_FICLONE = 0x40049409  # Linux: Btrfs, XFS and ZFS
_AT_FDCWD = -2  # macOS


def digest_of(path: str) -> str:
    with _opened(path) as file:
        return blake2b(_chunks(file), 32)


def blake2b(chunks: Iterable[bytes], size: int) -> str:
    import hashlib  # slow to load, and most calls destroy nothing

    digest = hashlib.blake2b(digest_size=size)
    for chunk in chunks:
        digest.update(chunk)
    return digest.hexdigest()


def duplicate(path: str, new: str) -> None:
    """Make a private file with the same bytes. Where the file system has clones, that takes no room."""
    with _opened(path) as source:
        if sys.platform == "darwin":
            import ctypes

            if ctypes.CDLL(None).fclonefileat(source.fileno(), _AT_FDCWD, os.fsencode(new), 0) == 0:
                os.chmod(new, 0o600)
                return
        with open(places.open_private(new, os.O_WRONLY | os.O_EXCL), "wb") as target:
            if sys.platform == "linux":
                import fcntl

                with suppress(OSError):
                    fcntl.ioctl(target, _FICLONE, source.fileno())
                    return
            target.writelines(_chunks(source))


def _opened(path: str) -> BinaryIO:
    """A link or a pipe may have taken the file's place since it was looked at."""
    careful = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    return open(path, "rb", opener=lambda name, flags: os.open(name, flags | careful))


def _chunks(file: BinaryIO) -> Iterator[bytes]:
    """No more than it holds now, however fast it grows."""
    status = os.fstat(file.fileno())
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "it is not a regular file")
    for start in range(0, status.st_size, _CHUNK_BYTES):
        yield file.read(min(_CHUNK_BYTES, status.st_size - start))
